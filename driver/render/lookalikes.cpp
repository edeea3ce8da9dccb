// Finds the words in which full names differ.

#include "driver/render/lookalikes.h"

#include "driver/support/text.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Path.h"

#include <numeric>

namespace tally::render {
namespace {

using llvm::StringRef;

bool isInWord(char Byte) { return llvm::isAlnum(Byte) || Byte == '_' || !llvm::isASCII(Byte); }

size_t commonLength(StringRef A, StringRef B) {
  return std::mismatch(A.begin(), A.end(), B.begin(), B.end()).first - A.begin();
}

std::string brief(StringRef Word) {
  constexpr size_t MaxBytes = 255;
  constexpr size_t MaxWidth = 20;
  return elide(printable(Word.take_front(MaxBytes)), MaxWidth);
}

/// The word of Name at a position or after it, or the one before if a list ends there. It goes
/// without its namespaces and with any * or &.
std::string wordAt(StringRef Name, size_t At) {
  if (At > 0 && Name.substr(At - 1, 2) == "()")
    return "void";
  if (At < Name.size() && (Name[At] == ' ' || Name[At] == ','))
    At = std::min(Name.find_first_not_of(" ,", At), Name.size());
  else
    while (At > 0 && (At == Name.size() || !isInWord(Name[At])))
      --At;
  while (At > 0 && isInWord(Name[At - 1]))
    --At;
  StringRef Rest = Name.drop_front(At);
  StringRef Word = Rest.take_while([](char Byte) { return isInWord(Byte) || Byte == ':'; });
  StringRef After = Rest.drop_front(Word.size());
  // A namespace matters only outside all brackets, where it is the function's own.
  bool IsOwnScope = Name.take_front(At).find_first_of("<(") == StringRef::npos;
  if (Word.contains("::"))
    Word = IsOwnScope ? Word.split("::").first : Word.rsplit("::").second;
  return brief(Word.str() + After.substr(0, After.find_first_not_of("*&")).str());
}

} // namespace

std::vector<std::string> differencesOf(llvm::ArrayRef<Identity> Alike) {
  std::vector<size_t> Order(Alike.size());
  std::iota(Order.begin(), Order.end(), 0);
  llvm::sort(Order, [&](size_t A, size_t B) {
    return std::tie(Alike[A].FullName, Alike[A].Id) < std::tie(Alike[B].FullName, Alike[B].Id);
  });
  StringRef First = Alike[Order.front()].FullName;
  StringRef Last = Alike[Order.back()].FullName;
  size_t SharedByAll = commonLength(First, Last);
  auto WordOf = [&](size_t Rank, size_t At) -> std::string {
    StringRef Name = Alike[Order[Rank]].FullName;
    // A member function has no word of its own where its const twin has "const".
    if (At == Name.size() && Rank + 1 < Order.size() &&
        Alike[Order[Rank + 1]].FullName == (Name + " const").str())
      return "non-const";
    return wordAt(Name, At);
  };

  std::vector<std::string> Texts(Alike.size());
  llvm::StringMap<size_t> Uses;
  for (size_t Rank = 0; Rank < Order.size(); ++Rank) {
    const Identity &One = Alike[Order[Rank]];
    std::string &Text = Texts[Order[Rank]];
    if (First != Last)
      Text = WordOf(Rank, SharedByAll);
    else if (Alike.front().File != Alike.back().File)
      Text = brief(llvm::sys::path::filename(One.File));
    ++Uses[Text];
  }

  // Those that are still alike get the word that parts them from their nearest neighbour.
  llvm::StringMap<size_t> LongerUses;
  for (size_t Rank = 0; Rank < Order.size(); ++Rank) {
    StringRef Name = Alike[Order[Rank]].FullName;
    size_t Shared = SharedByAll;
    for (size_t Other : {Rank - 1, Rank + 1})
      if (Other < Order.size() && Alike[Order[Other]].FullName != Name)
        Shared = std::max(Shared, commonLength(Name, Alike[Order[Other]].FullName));
    std::string &Text = Texts[Order[Rank]];
    if (std::string Word = WordOf(Rank, Shared); Uses[Text] > 1 && First != Last && Word != Text)
      Text += "," + Word;
    ++LongerUses[Text];
  }

  for (size_t Rank = 0; Rank < Order.size(); ++Rank)
    if (std::string &Text = Texts[Order[Rank]]; LongerUses[Text] > 1 || Text.empty())
      Text += "#" + std::to_string(Rank + 1);
  return Texts;
}

} // namespace tally::render
