// LLVM's demangler, with an allocator that works out how long the name is before it is printed.

#include "pass/shared/names/demangle.h"

#include "rt/format/fortran_names.h"

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/Demangle/ItaniumDemangle.h"
#include "llvm/Support/Allocator.h"

#include <cmath>
#include <sstream>

namespace tally {
namespace {

namespace itanium = llvm::itanium_demangle;

using Text = decltype(std::declval<itanium::NameType>().getName());

class MeasuringAllocator {
public:
  template <typename Kind, typename... Parts> Kind *makeNode(Parts &&...Given) {
    constexpr double Punctuation = 4;
    double Size = (Punctuation + ... + sizeOf(Given));
    if constexpr (std::is_same_v<Kind, itanium::ParameterPack>) {
      // Each use prints one element, and an expansion repeats its pattern for each.
      double Elements = std::max({1.0, static_cast<double>(Given.size())...});
      LongestPack = std::max(LongestPack, Elements);
      Size = Punctuation + (largestOf(Given) + ...);
    }
    if (std::is_same_v<Kind, itanium::ParameterPackExpansion> ||
        std::is_same_v<Kind, itanium::SizeofParamPackExpr> ||
        std::is_same_v<Kind, itanium::FoldExpr>)
      Size *= LongestPack;
    ForwardReferences += std::is_same_v<Kind, itanium::ForwardTemplateReference> ? 1 : 0;
    auto *Made = new (Memory.Allocate<Kind>()) Kind(std::forward<Parts>(Given)...);
    Sizes[Made] = Size;
    return Made;
  }

  void *allocateNodeArray(size_t Count) { return Memory.Allocate<itanium::Node *>(Count); }

  /// A forward reference is made before its target, which may be as large as the whole.
  double printedSizeOf(const itanium::Node *Root) const {
    return std::pow(Sizes.lookup(Root), 1 + ForwardReferences);
  }

private:
  template <typename Part> double sizeOf(const Part &Given) const {
    if constexpr (std::is_convertible_v<Part, const itanium::Node *>) {
      return Sizes.lookup(Given);
    } else if constexpr (std::is_same_v<Part, itanium::NodeArray>) {
      double Sum = 0;
      for (const itanium::Node *Element : Given)
        Sum += Sizes.lookup(Element);
      return Sum;
    } else if constexpr (std::is_same_v<Part, Text>) {
      return static_cast<double>(Given.size());
    } else {
      return 0;
    }
  }

  double largestOf(itanium::NodeArray Elements) const {
    double Largest = 0;
    for (const itanium::Node *Element : Elements)
      Largest = std::max(Largest, Sizes.lookup(Element));
    return Largest;
  }

  llvm::BumpPtrAllocator Memory;
  llvm::DenseMap<const itanium::Node *, double> Sizes;
  double LongestPack = 1;
  int ForwardReferences = 0;
};

/// LLVM forgets the template arguments of a local name before it reads the parameters that refer to
/// them, and so refuses the symbols of generic lambdas. This parser puts them back.
class Parser : public itanium::AbstractManglingParser<Parser, MeasuringAllocator> {
public:
  using AbstractManglingParser::AbstractManglingParser;

  itanium::Node *parseTemplateArgs(bool AreOfName = false) {
    itanium::Node *Parsed = AbstractManglingParser::parseTemplateArgs(AreOfName);
    if (AreOfName)
      Latest.assign(OuterTemplateParams.begin(), OuterTemplateParams.end());
    return Parsed;
  }

  itanium::Node *parseLocalName(NameState *State) {
    itanium::Node *Parsed = AbstractManglingParser::parseLocalName(State);
    if (Parsed && State && State->EndsWithTemplateArgs) {
      OuterTemplateParams.clear();
      for (itanium::Node *Argument : Latest)
        OuterTemplateParams.push_back(Argument);
      TemplateParams.clear();
      TemplateParams.push_back(&OuterTemplateParams);
    }
    return Parsed;
  }

  /// LLVM 15 to 20 do not know that a class can define this operator.
  itanium::Node *parseOperatorName(NameState *State) {
    return consumeIf("pm") ? make<itanium::NameType>("operator->*")
                           : AbstractManglingParser::parseOperatorName(State);
  }

private:
  llvm::SmallVector<itanium::Node *> Latest;
};

} // namespace

std::string demangle(llvm::StringRef Symbol) {
  if (Symbol.starts_with("_Q") || Symbol.starts_with("__") || Symbol.starts_with("MAIN__")) {
    std::ostringstream Name;
    return writeFortranName(Symbol, Name) ? Name.str() : Symbol.str();
  }
  // The parser would take a C function named "f" for the type float.
  if (Symbol.take_front(2) != "_Z" || Symbol.size() > MaxDemangledSymbolBytes)
    return Symbol.str();
  Parser Reader(Symbol.begin(), Symbol.end());
  const itanium::Node *Root = Reader.parse();
  if (!Root || Reader.ASTAllocator.printedSizeOf(Root) > MaxDemangledNameBytes)
    return Symbol.str();
  itanium::OutputBuffer Printed;
  Root->print(Printed);
  std::string Name(Printed.getBuffer(), Printed.getCurrentPosition());
  std::free(Printed.getBuffer());
  return Name;
}

} // namespace tally
