// Boost.Spirit: a recursive grammar that evaluates arithmetic.

#include <boost/spirit/home/x3.hpp>
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>

namespace x3 = boost::spirit::x3;

const x3::rule<class SumTag, double> Sum = "sum";
const x3::rule<class ProductTag, double> Product = "product";
const x3::rule<class FactorTag, double> Factor = "factor";

const auto Take = [](auto &Context) { x3::_val(Context) = x3::_attr(Context); };
const auto Negate = [](auto &Context) { x3::_val(Context) = -x3::_attr(Context); };
const auto Add = [](auto &Context) { x3::_val(Context) += x3::_attr(Context); };
const auto Subtract = [](auto &Context) { x3::_val(Context) -= x3::_attr(Context); };
const auto Multiply = [](auto &Context) { x3::_val(Context) *= x3::_attr(Context); };

// NOLINTBEGIN(readability-identifier-naming): Spirit looks for these names.
const auto Sum_def = Product[Take] >> *(('+' >> Product[Add]) | ('-' >> Product[Subtract]));
const auto Product_def = Factor[Take] >> *('*' >> Factor[Multiply]);
const auto Factor_def = x3::double_[Take] | ('(' >> Sum[Take] >> ')') | ('-' >> Factor[Negate]);
// NOLINTEND(readability-identifier-naming)
BOOST_SPIRIT_DEFINE(Sum, Product, Factor)

static std::string makeExpression(std::minstd_rand &Random, int Depth) {
  if (Depth == 0 || Random() % 8 == 0)
    return "0." + std::to_string(Random() % 1000);
  std::string Left = makeExpression(Random, Depth - 1);
  const char Operator = "+-*"[Random() % 3];
  return "(" + Left + " " + Operator + " " + makeExpression(Random, Depth - 1) + ")";
}

int main(int Count, char **Arguments) {
  int Rounds = Count > 1 ? std::atoi(Arguments[1]) : 100;
  std::minstd_rand Random(1);
  std::string Text = "0";
  while (Text.size() < 2'000'000)
    Text += " + " + makeExpression(Random, 6);
  double Total = 0;
  for (int Round = 0; Round < Rounds; ++Round) {
    double Value = 0;
    if (x3::phrase_parse(Text.cbegin(), Text.cend(), Sum, x3::space, Value))
      Total += Value;
  }
  std::printf("%.6f\n", Total);
}
