// Carries a Problem in an llvm::Error, and prints it.

#include "driver/support/problem.h"

#include "driver/support/text.h"

#include "llvm/Support/WithColor.h"

namespace tally {
namespace {

class ProblemError : public llvm::ErrorInfo<ProblemError> {
public:
  explicit ProblemError(Problem Failure) : Failure(std::move(Failure)) {}
  void log(llvm::raw_ostream &Out) const override { Out << Failure.What; }
  std::error_code convertToErrorCode() const override { return llvm::inconvertibleErrorCode(); }
  const Problem &problem() const { return Failure; }

  static inline char ID = 0;

private:
  Problem Failure;
};

void printAfterLabel(llvm::raw_ostream &Out, const Problem &Failure) {
  Out << printable(Failure.What) << '\n';
  if (!Failure.Advice.empty())
    printNote(Failure.Advice);
}

} // namespace

llvm::Error fail(const llvm::Twine &What, const llvm::Twine &Advice) {
  return llvm::make_error<ProblemError>(Problem{What.str(), Advice.str()});
}

Problem takeProblem(llvm::Error Failure) {
  Problem Result;
  llvm::handleAllErrors(
      std::move(Failure), [&](const ProblemError &Known) { Result = Known.problem(); },
      [&](const llvm::ErrorInfoBase &Other) { Result.What = Other.message(); });
  return Result;
}

void printError(const Problem &Failure) {
  llvm::raw_ostream &Out = llvm::errs();
  printAfterLabel(llvm::WithColor::error(Out, "tally", !wantsColour(Out)), Failure);
}

void printWarning(const Problem &Failure) {
  llvm::raw_ostream &Out = llvm::errs();
  printAfterLabel(llvm::WithColor::warning(Out, "tally", !wantsColour(Out)), Failure);
}

void printNote(llvm::StringRef Text) {
  llvm::raw_ostream &Out = llvm::errs();
  llvm::WithColor::note(Out, "tally", !wantsColour(Out)) << printable(Text) << '\n';
}

std::string suggestionFor(llvm::StringRef Typed, llvm::ArrayRef<llvm::StringRef> Choices) {
  // Edit distance is quadratic, and names can be huge.
  constexpr size_t ComparedBytes = 100;
  std::string Wanted = Typed.ltrim('-').take_front(ComparedBytes).lower();
  llvm::StringRef Nearest;
  // A slip changes up to a third of a word.
  size_t Least = ((Wanted.size() + 1) / 3) + 1;
  for (llvm::StringRef Choice : Choices) {
    std::string Lower = Choice.ltrim('-').take_front(ComparedBytes).lower();
    size_t Distance = llvm::StringRef(Lower).edit_distance(Wanted, true, Least + 1);
    // Two swapped letters are one slip.
    if (Distance == 2 &&
        std::is_permutation(Lower.begin(), Lower.end(), Wanted.begin(), Wanted.end()))
      Distance = 1;
    if (Distance < Least) {
      Least = Distance;
      Nearest = Choice;
    }
  }
  return Nearest.empty() ? "" : "did you mean '" + Nearest.str() + "'? ";
}

} // namespace tally
