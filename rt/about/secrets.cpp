// See secrets.h.

#include "rt/about/secrets.h"

#include "rt/system.h"

#include <algorithm>

namespace tally::rt {
namespace {

using namespace std::string_view_literals;

/// Anywhere in a setting's name. Open MPI's "precondition" is the key of its transports.
constexpr std::string_view Hints = "key token secret pass pwd cred auth cookie jwt private cert "
                                   "signature bearer precondition"sv;
/// These begin no harmless word, so they count anywhere in a note's name too.
constexpr std::string_view SureHints = "secret passw credential authoriz authoris"sv;
/// At the end of an option's name. These are stricter, as --keys and --passes are worth keeping.
constexpr std::string_view OptionEndings = "password passwd passphrase secret token credentials "
                                           "apikey api-key access-key secret-key private-key"sv;

/// Word is in lower case, with - for _.
bool startsWithWord(std::string_view Text, std::string_view Word) {
  if (Text.size() < Word.size())
    return false;
  for (size_t I = 0; I < Word.size(); ++I)
    if ((Text[I] == '_' ? '-' : Text[I] | ('a' - 'A')) != Word[I])
      return false;
  return true;
}

/// As within "passes" and "PASSES", but not between the words of "passHash".
bool isInsideWord(std::string_view Text, size_t At) {
  auto IsLower = [](char Char) { return Char >= 'a' && Char <= 'z'; };
  auto IsUpper = [](char Char) { return Char >= 'A' && Char <= 'Z'; };
  return At < Text.size() && (IsLower(Text[At]) || (IsUpper(Text[At]) && IsUpper(Text[At - 1])));
}

bool holdsAny(std::string_view Name, std::string_view Words, bool MustEndWord) {
  while (!Words.empty()) {
    std::string_view Word = takeUntil(Words, ' ');
    for (size_t Start = 0; Start + Word.size() <= Name.size(); ++Start)
      if (startsWithWord(after(Name, Start), Word) &&
          !(MustEndWord && isInsideWord(Name, Start + Word.size())))
        return true;
  }
  return false;
}

/// A note is recorded on purpose, so it takes more to withhold one: "author" is no "auth".
bool suggestsSecret(std::string_view Name, bool IsNote) {
  return holdsAny(Name, SureHints, false) || holdsAny(Name, Hints, IsNote) ||
         holdsAny(Name, OptionEndings, IsNote);
}

bool isSecretOption(std::string_view Name) {
  for (std::string_view Rest = OptionEndings; !Rest.empty();) {
    std::string_view Word = takeUntil(Rest, ' ');
    if (Name.size() >= Word.size() && startsWithWord(after(Name, Name.size() - Word.size()), Word))
      return true;
  }
  return false;
}

} // namespace

bool mayBeSecret(std::string_view Name, std::string_view Value) {
  bool IsNote = startsWith(Name, "note."sv);
  if (suggestsSecret(Name, IsNote))
    return true;
  size_t WordStart = 0;
  for (size_t I = 0; I < Value.size(); ++I) {
    char Char = Value[I];
    if (Char == '=' && suggestsSecret({Value.data() + WordStart, I - WordStart}, IsNote))
      return true;
    if (Char == ':' && startsWith(after(Value, I), "://"sv)) {
      std::string_view Rest = after(Value, I + "://"sv.size());
      if (contains(takeUntil(Rest, '/'), "@"sv))
        return true;
    }
    if (Char == '=' || Char == ',' || Char == ';' || Char == ':' || Char == ' ' || Char == '/')
      WordStart = I + 1;
  }
  return false;
}

std::string_view hideSecretArguments(char *Arguments, size_t Size) {
  constexpr size_t MostStars = 3;
  size_t Kept = 0;
  bool FollowsSecretOption = false;
  for (std::string_view Rest(Arguments, Size); !Rest.empty();) {
    size_t Before = Rest.size();
    std::string_view Argument = takeUntil(Rest, 0);
    std::string_view Value = Argument;
    std::string_view Name = takeUntil(Value, '=');
    bool IsNamed = isSecretOption(Name);
    bool IsOption = startsWith(Name, "-"sv);
    size_t Hidden = IsNamed ? Value.size() : 0;
    if (FollowsSecretOption && !startsWith(Name, "--"sv))
      Hidden = Argument.size();
    FollowsSecretOption = IsNamed && IsOption && Name.size() == Argument.size();

    copyBytes(Arguments + Kept, Argument.data(), Argument.size() - Hidden);
    Kept += Argument.size() - Hidden;
    for (size_t Star = 0; Star < std::min(Hidden, MostStars); ++Star)
      Arguments[Kept++] = '*';
    if (Before > Argument.size())
      Arguments[Kept++] = 0;
  }
  return {Arguments, Kept};
}

} // namespace tally::rt
