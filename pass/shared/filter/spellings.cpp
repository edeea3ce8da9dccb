// See spellings.h.

#include "pass/shared/filter/spellings.h"

#include "pass/shared/names/demangle.h"
#include "pass/shared/names/name_parts.h"
#include "rt/format/fortran_names.h"

#include "llvm/ADT/STLExtras.h"

namespace tally::filter {
namespace {

using llvm::StringRef;

/// The parts and the thunks of a function go with it: "f.omp_outlined", "virtual thunk to f()".
std::string nameOfOwner(StringRef Symbol) {
  std::string Name = demangle(Symbol.take_front(Symbol.find('.', 1)));
  StringRef Target = StringRef(Name).split(" thunk to ").second;
  return Target.empty() ? Name : Target.str();
}

/// The main() that Flang adds is no part of the source, and must not answer to "MAIN".
bool isOfFortran(StringRef Symbol, NameContext Context) {
  return Context.IsFortran ? Symbol != "main"
                           : !Symbol.starts_with("_Z") && demangle(Symbol) != Symbol;
}

void addSpellings(StringRef Name, std::vector<Spelling> &To) {
  auto Add = [&](StringRef Text) {
    NameParts Parts = splitName(Text);
    To.push_back({plainName(Parts.Short), withoutSpaces(withOneWordForAnonymous(Parts.Whole))});
    if (StringRef(Parts.Short).contains("}::operator()"))
      To.push_back({plainName(shortenName(Text)), ""});
  };
  Add(Name);
  if (Name.contains("(anonymous namespace)"))
    Add(withOneWordForAnonymous(Name));
}

} // namespace

FunctionName::FunctionName(StringRef Symbol, Result Returns, NameContext Context)
    : Symbol(Symbol), Returns(Returns), IsFortran(isOfFortran(Symbol, Context)) {
  std::string Name = nameOfOwner(Symbol);
  NameParts Parts = splitName(Name);
  Parameters = Parts.Parameters.str();
  size_t End = Parts.Parameters.empty() ? Name.size() : Parts.Parameters.data() - Name.data();
  Written = StringRef(Name).slice(Parts.Returns.size(), End).str();

  addSpellings(Name, Spellings);
  if (!Parts.Closures.empty())
    for (uint32_t Line : {0U, Context.Line})
      addSpellings(withLambdaAt(Name, Line), Spellings);
  if (!Context.LambdaLines.empty())
    addSpellings(withArgumentsAt(Name, Context.LambdaLines), Spellings);
  if (size_t Mark = findExternalMark(Name); IsFortran && Mark != StringRef::npos)
    addSpellings(Name.substr(0, Mark), Spellings);
  // Fortran's source calls a procedure by its own name alone, and so do many filters.
  if (StringRef Own = StringRef(Name).rsplit("::").second; IsFortran && !Own.empty())
    addSpellings(Own, Spellings);

  std::string Full = shownName(Symbol, Context);
  Printed = {withoutSpaces(Full), withoutSpaces(shortenName(Full))};
}

std::vector<std::string> FunctionName::keys() const {
  std::vector<std::string> Keys = Printed;
  Keys.push_back(Symbol);
  for (const Spelling &One : Spellings)
    Keys.insert(Keys.end(), {One.Plain, One.Whole});
  for (std::string &Key : Keys)
    Key = StringRef(Key).lower();
  llvm::sort(Keys);
  Keys.erase(std::unique(Keys.begin(), Keys.end()), Keys.end());
  return Keys;
}

std::string plainNameOf(StringRef Symbol) {
  return plainName(splitName(nameOfOwner(Symbol)).Short);
}

std::string withOneWordForAnonymous(StringRef Text) {
  std::string Unified = Text.str();
  // Score-P's files cannot quote a space, so people write a wildcard for it. TAU has a word.
  for (StringRef Other :
       {"(anonymous namespace)", "(anonymous?namespace)", "(anonymous*namespace)", "<unnamed>"})
    Unified = replaced(Unified, Other, "{anonymous}");
  return Unified;
}

std::vector<std::string> fortranReadingsOf(StringRef Glob) {
  std::vector<std::string> Readings = {Glob.lower()};
  if (Glob.equals_insensitive("MAIN__") || Glob == "MAIN_")
    Readings.emplace_back("main");
  auto Add = [&](StringRef Module, StringRef Procedure) {
    if (!Procedure.empty())
      Readings.push_back(Module.lower() + "::" + Procedure.lower());
  };
  // A name may itself hold the joint, as in "module_mp_thompson_mp_driver_".
  auto AddAtEach = [&](StringRef Text, StringRef Joint) {
    for (size_t At = 0; (At = Text.find_insensitive(Joint, At + 1)) != StringRef::npos;)
      Add(Text.take_front(At).ltrim('_'), Text.substr(At + Joint.size()));
  };
  // In lower case, only the leading underscores tell gfortran's symbol from a name.
  for (StringRef Joint : {"_MOD_", "_NMOD_"})
    if (Glob.starts_with("__") || Glob.contains(Joint))
      AddAtEach(Glob, Joint);

  StringRef Bare = Glob;
  // NVIDIA's compiler joins the two with an underscore alone.
  if (Bare.consume_back("_") && !Bare.contains('*'))
    AddAtEach(Bare, "_");
  for (StringRef Joint : {"_mp_", "."})
    AddAtEach(Bare, Joint);
  if (auto [Procedure, Module] = Bare.split('$'); !Module.empty())
    Add(Module, Procedure);
  return Readings;
}

} // namespace tally::filter
