// Judges by the name of an option, a variable, a field or a note whether its value is a secret.
// The runtime and the driver share it, so it has no state and calls no library.

#ifndef TALLY_RT_FORMAT_SECRET_NAMES_H
#define TALLY_RT_FORMAT_SECRET_NAMES_H

#include <cstddef>
#include <string_view>

namespace tally::secrets {

// Each list is of words in lower case, with spaces between them.

/// No harmless word holds one of these, so they count anywhere in a name. The last is the key of
/// Open MPI's networks.
constexpr std::string_view SureWords =
    "passw passphrase passcode secret credential authoriz authoris requirepass masterauth bearer "
    "precondition_transports";
/// These count at the end of any word of a name, as in "apikey" and "db_pass".
constexpr std::string_view LikelyWords = "key token pass pwd pw cred auth cookie jwt private cert "
                                         "signature sig psk otp session sessionid";
/// These end like a likely word, by chance.
constexpr std::string_view Lookalikes =
    "bypass compass lowpass highpass bandpass multipass monkey sortkey";
/// These count only as the whole last word of a name.
constexpr std::string_view ShortWords = "pin pat";
/// After one of these, a key is a field of a record and a pin is a place on a processor.
constexpr std::string_view KindsOfKey = "sort order foreign partition shard";
constexpr std::string_view KindsOfPin = "mpi cpu core thread threads numa no";
/// As the last word of a name, these show that its value only describes a secret.
constexpr std::string_view Descriptions =
    "file path dir size count length len bits type method mode format timeout ttl range stdin";

constexpr bool isLower(char Char) { return Char >= 'a' && Char <= 'z'; }
constexpr bool isUpper(char Char) { return Char >= 'A' && Char <= 'Z'; }
constexpr bool isDigit(char Char) { return Char >= '0' && Char <= '9'; }
constexpr bool isLetter(char Char) { return isLower(Char) || isUpper(Char); }

// The members of string_view that do these jobs throw exceptions or call libc.

constexpr std::string_view slice(std::string_view Text, size_t Begin, size_t End) {
  return {Text.data() + Begin, End - Begin};
}

constexpr bool isOneOf(char Char, std::string_view Set) {
  size_t At = 0;
  while (At < Set.size() && Set[At] != Char)
    ++At;
  return At < Set.size();
}

/// Whether Text has Word at that place, in any letter case.
constexpr bool hasAt(std::string_view Text, size_t At, std::string_view Word) {
  if (At > Text.size() || Word.size() > Text.size() - At)
    return false;
  for (char Wanted : Word)
    if (char Char = Text[At++]; (isUpper(Char) ? Char - 'A' + 'a' : Char) != Wanted)
      return false;
  return true;
}

template <typename Test> constexpr bool anyOf(std::string_view List, Test Passes) {
  for (size_t Begin = 0, End = 0; Begin < List.size(); Begin = ++End) {
    while (End < List.size() && List[End] != ' ')
      ++End;
    if (Passes(slice(List, Begin, End)))
      return true;
  }
  return false;
}

constexpr bool isAny(std::string_view Text, std::string_view List) {
  return anyOf(List, [&](auto Word) { return Word.size() == Text.size() && hasAt(Text, 0, Word); });
}

constexpr bool startsWithAny(std::string_view Text, std::string_view List) {
  return anyOf(List, [&](auto Word) { return hasAt(Text, 0, Word); });
}

constexpr bool endsWithAny(std::string_view Text, std::string_view List) {
  return anyOf(List, [&](auto Word) { return hasAt(Text, Text.size() - Word.size(), Word); });
}

constexpr bool holdsAny(std::string_view Text, std::string_view List) {
  return anyOf(List, [&](auto Word) {
    for (size_t At = 0; At < Text.size(); ++At)
      if (hasAt(Text, At, Word))
        return true;
    return false;
  });
}

/// Takes the next word off a name such as "db_pass2" or "passHash". It is empty after the last.
constexpr std::string_view takeWord(std::string_view &Name) {
  size_t Begin = 0;
  while (Begin < Name.size() && !isLetter(Name[Begin]))
    ++Begin;
  size_t End = Begin;
  while (End < Name.size() && isLetter(Name[End]) &&
         (End == Begin || !isUpper(Name[End]) || isUpper(Name[End - 1])))
    ++End;
  std::string_view Word = slice(Name, Begin, End);
  Name.remove_prefix(End);
  return Word;
}

constexpr std::string_view lastWord(std::string_view Name) {
  std::string_view Last;
  for (std::string_view Word = takeWord(Name); !Word.empty(); Word = takeWord(Name))
    Last = Word;
  return Last;
}

constexpr bool isLookalike(std::string_view Before, std::string_view Word) {
  return isAny(Word, Lookalikes) || (isAny(Word, "key keys") && isAny(Before, KindsOfKey)) ||
         (isAny(Word, "pin") && isAny(Before, KindsOfPin));
}

enum class Verdict : unsigned char {
  Harmless,
  SecretUnlessNumber, // a plural: "--keys 100" is a count, but "--api-keys a,b" is not
  Secret
};

constexpr Verdict judgeName(std::string_view Name) {
  if (isAny(lastWord(Name), Descriptions))
    return Verdict::Harmless;
  if (holdsAny(Name, SureWords))
    return Verdict::Secret;
  Verdict Result = Verdict::Harmless;
  std::string_view Last = lastWord(Name);
  std::string_view Before;
  for (std::string_view Word = takeWord(Name); !Word.empty();
       Before = Word, Word = takeWord(Name)) {
    if (isLookalike(Before, Word))
      continue;
    if (endsWithAny(Word, LikelyWords) || (isAny(Word, ShortWords) && Word.data() == Last.data()))
      return Verdict::Secret;
    if (endsWithAny(Word, "s") && endsWithAny(slice(Word, 0, Word.size() - 1), LikelyWords))
      Result = Verdict::SecretUnlessNumber;
  }
  return Result;
}

} // namespace tally::secrets

#endif
