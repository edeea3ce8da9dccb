// Eigen: a sparse iterative solve and some dense decompositions.

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>
#include <Eigen/IterativeLinearSolvers>
#include <cstdio>
#include <cstdlib>
#include <vector>

static double solveHeatEquation(int Side) {
  int Cells = Side * Side;
  std::vector<Eigen::Triplet<double>> Terms;
  for (int Cell = 0; Cell < Cells; ++Cell) {
    Terms.emplace_back(Cell, Cell, 4.01);
    for (int Neighbour : {Cell - Side, Cell - 1, Cell + 1, Cell + Side})
      if (Neighbour >= 0 && Neighbour < Cells)
        Terms.emplace_back(Cell, Neighbour, -1.0);
  }
  Eigen::SparseMatrix<double> Operator(Cells, Cells);
  Operator.setFromTriplets(Terms.begin(), Terms.end());
  Eigen::ConjugateGradient<Eigen::SparseMatrix<double>> Solver(Operator);
  Eigen::VectorXd Heat = Solver.solve(Eigen::VectorXd::Ones(Cells));
  return Heat.mean();
}

static double decompose(int Size) {
  Eigen::MatrixXd Noise = Eigen::MatrixXd::Random(Size, Size);
  Eigen::MatrixXd Symmetric = Noise * Noise.transpose() + Eigen::MatrixXd::Identity(Size, Size);
  Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> Spectrum(Symmetric);
  Eigen::MatrixXd Solution = Symmetric.llt().solve(Noise);
  return Spectrum.eigenvalues().maxCoeff() + Solution.norm();
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  double Sum = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    Sum += solveHeatEquation(70);
    for (int Size = 4; Size < 90; Size += 5)
      Sum += decompose(Size);
  }
  std::printf("%.6f\n", Sum);
}
