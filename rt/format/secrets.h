// Keeps passwords and tokens out of profiles, which get mailed and attached to bug reports.
//
// One rule covers arguments, variables and notes; docs/about.md states it. The runtime applies it
// before it records, and the driver again when it reads, since an older runtime knew fewer forms.
// So it has no state and calls no library, and applying it twice changes nothing more.

#ifndef TALLY_RT_FORMAT_SECRETS_H
#define TALLY_RT_FORMAT_SECRETS_H

#include "rt/format/secret_names.h"

namespace tally::secrets {

/// What stands for the value of a variable or a note that may be a secret.
constexpr std::string_view Withheld = "(withheld)";

/// Options with one dash that begin with p, and are not -p with a password attached.
constexpr std::string_view OptionsWithP =
    "pthread pedantic pipe pie pic print port path prefix pre pro par pc_ petsc pin pix_ plot "
    "plugin pool point poly post perf period perm phase pid pad page pack partition prune ppn";
/// As the first word of an option, these show that it is a switch, and takes no value.
constexpr std::string_view Switches = "no ask skip disable without";
/// As the last word of an option, these show that its value may be USER:PASSWORD.
constexpr std::string_view Logins = "user username login account";
constexpr std::string_view FileEndings =
    "/ .in .inp .txt .dat .json .yaml .yml .toml .xml .conf .cfg .ini .pid .csv .h5 .hdf5 .nc .mtx "
    ".msh .mesh .vtk .xyz .pdb .npy .bin .nml .par .prm .param .params .log .out .gz";
/// How the tokens of well-known services begin. "eyj" begins every JSON web token.
constexpr std::string_view TokenPrefixes =
    "ghp_ gho_ ghs_ ghu_ github_pat_ glpat- xoxb- xoxp- sk- sk_live_ hf_ akia aiza eyj";

/// Programs, by how their names begin, that take a password after an option of one letter.
struct PasswordOption {
  std::string_view Programs;
  char Letter;
};
constexpr PasswordOption PasswordOptions[] = {{"mysql mariadb sshpass mongo", 'p'},
                                              {"redis- valkey-", 'a'},
                                              {"ldap", 'w'},
                                              {"sqlcmd mosquitto_ ipmitool zip unzip", 'P'}};

struct Span {
  size_t Begin = 0;
  size_t End = 0;
};

/// Finds the secrets of a text from left to right, in time proportional to its size. A zero ends
/// an argument. Nothing shows where a password ends, so a secret runs to the end of its argument,
/// except in a URL.
class Finder {
public:
  explicit constexpr Finder(std::string_view Text) : Text(Text) {}

  /// Empty after the last. Later calls do not look at the text before its end.
  constexpr Span next() {
    while (At < Text.size()) {
      size_t Begin = At;
      At = skipWhile(At, isInName);
      Span Found = At == Begin ? afterMark(At++) : secretAt(Begin);
      if (Found.Begin < Found.End) {
        // What was taken for a value may be an option, with a secret of its own to follow.
        HidesNextArgument |= takesSecret(Found);
        At = Found.End;
        return Found;
      }
    }
    return {};
  }

private:
  static constexpr bool isInName(char Char) {
    return isLetter(Char) || isDigit(Char) || isOneOf(Char, "_-.");
  }
  static constexpr bool isSpace(char Char) { return isOneOf(Char, " \t\r\n"); }
  static constexpr bool isInWord(char Char) { return Char != 0 && !isSpace(Char); }

  constexpr char charAt(size_t Place) const { return Place < Text.size() ? Text[Place] : '\0'; }

  template <typename Test> constexpr size_t skipWhile(size_t Place, Test Passes) const {
    while (Place < Text.size() && Passes(Text[Place]))
      ++Place;
    return Place;
  }
  constexpr size_t skipAny(size_t Place, std::string_view Set) const {
    return skipWhile(Place, [&](char Char) { return isOneOf(Char, Set); });
  }
  constexpr Span restOfArgument(size_t Begin) const {
    return {Begin, skipWhile(Begin, [](char Char) { return Char != 0; })};
  }
  /// Where the word or the argument after the present name begins.
  constexpr size_t nextWord() const {
    return At < Text.size() && Text[At] == 0 ? At + 1 : skipWhile(At, isSpace);
  }

  constexpr bool takesSecret(Span Option) const {
    std::string_view Name = slice(Text, Option.Begin, Option.End);
    return (hasAt(Name, 0, "--") || isAny(Name, "auth token")) &&
           skipWhile(Option.Begin, isInName) == Option.End &&
           (judgeName(Name) != Verdict::Harmless || isAny(lastWord(Name), Logins));
  }

  /// The character at Place is in no name. Redis gives a user a password by >SECRET.
  constexpr Span afterMark(size_t Place) {
    if (Text[Place] == 0 && HidesNextArgument) {
      HidesNextArgument = false;
      return restOfArgument(At);
    }
    bool StartsWord = !isInWord(charAt(Place - 1)) || isOneOf(charAt(Place - 1), "\"'");
    if (HasNamedUser && StartsWord && isOneOf(Text[Place], "><") && isInWord(charAt(At)))
      return restOfArgument(At);
    return {};
  }

  /// The name that was just passed runs from Begin to At.
  constexpr Span secretAt(size_t Begin) {
    std::string_view Name = slice(Text, Begin, At);
    char Before = charAt(Begin - 1);
    bool StartsWord = !isInWord(Before) || isOneOf(Before, "\"'=");
    if (isToken(Name))
      return restOfArgument(Begin);
    if (hasAt(Text, At, "://"))
      return userOfUrl();
    Span Found = StartsWord && Name[0] == '-' ? afterShortOption(Begin) : Span{};
    if (Found.End == 0)
      Found = afterSeparator(Name, Before);
    if (Found.End == 0 && StartsWord && !isInWord(charAt(At)))
      Found = afterWord(Name, Begin);
    // As in bob:hunter2@db, but not in a list of folders.
    if (Found.End == 0 && charAt(At) == ':' && Before != '/' && !isOneOf(charAt(At + 1), "/:"))
      Found = {At + 1, lastAtSign()};
    // As in Oracle's bob/hunter2@db.
    if (Found.End == 0 && StartsWord && charAt(At) == '/' && isLetter(Name[0]) &&
        charAt(skipWhile(At + 1,
                         [](char Char) { return isInWord(Char) && !isOneOf(Char, "/@"); })) == '@')
      Found = {At + 1, lastAtSign()};
    HasNamedUser |= isAny(Name, "--user user setuser");
    // Redis's AUTH takes a password, or a user and a password.
    HidesNextArgument |= Found.Begin < Found.End && charAt(At) == 0 && isAny(Name, "auth");
    for (const PasswordOption &Known : PasswordOptions)
      if (!isInWord(charAt(At)) && startsWithAny(Name, Known.Programs))
        PasswordLetter = Known.Letter;
    return Found;
  }

  static constexpr bool isToken(std::string_view Name) {
    constexpr size_t Shortest = 20;
    if (Name.size() < Shortest || !startsWithAny(Name, TokenPrefixes))
      return isAny(Name, "-----begin");
    // Unlike the name of a file, a token has capitals in it.
    size_t Place = 4;
    while (Place < Name.size() && !isUpper(Name[Place]))
      ++Place;
    return Place < Name.size();
  }

  /// The last @ in the rest of the present word, or a place before At if there is none.
  constexpr size_t lastAtSign() {
    for (SearchedTo = SearchedTo < At ? At : SearchedTo; isInWord(charAt(SearchedTo)); ++SearchedTo)
      if (Text[SearchedTo] == '@')
        LastAtSign = SearchedTo;
    return LastAtSign;
  }

  /// A user's name may itself be a token, so it goes with the password.
  constexpr Span userOfUrl() {
    size_t Begin = At + 3;
    size_t End =
        skipWhile(Begin, [](char Char) { return isInWord(Char) && !isOneOf(Char, ":@/"); });
    if (!isOneOf(charAt(End), ":@") || charAt(Begin) == '[')
      return {};
    if (lastAtSign() >= End)
      return {Begin, lastAtSign()};
    // What is no port is a password, which has a space in it or was cut short.
    size_t PortEnd = skipWhile(End + 1, isDigit);
    if (isInWord(charAt(PortEnd)) && !isOneOf(charAt(PortEnd), "/,;?#\"'$*"))
      return restOfArgument(Begin);
    At = PortEnd;
    return {};
  }

  constexpr Span valueOf(std::string_view Name, size_t Begin) const {
    Verdict Judged = judgeName(Name);
    size_t NumberEnd = skipAny(skipWhile(Begin, isDigit), "kKmM");
    bool IsNumber = !isInName(charAt(NumberEnd)) && isDigit(charAt(Begin));
    if (Judged == Verdict::Harmless || (Judged == Verdict::SecretUnlessNumber && IsNumber))
      return {};
    return restOfArgument(Begin);
  }

  /// NAME=VALUE, a header's NAME: VALUE, JSON's "NAME": VALUE and XML's <NAME>VALUE.
  constexpr Span afterSeparator(std::string_view Name, char Before) const {
    size_t Place = skipAny(At, "\"'\\] \t");
    if (hasAt(Text, Place, "%3d"))
      return valueOf(Name, Place + 3);
    char Separator = charAt(Place);
    if (Separator == '=' || (Separator == ':' && charAt(Place + 1) != ':') ||
        (Separator == '>' && Before == '<'))
      return valueOf(Name, skipWhile(Place + 1, isSpace));
    return {};
  }

  /// --NAME VALUE. Without a dash only the plainest names count, as in "set password VALUE".
  constexpr Span afterWord(std::string_view Name, size_t Begin) const {
    size_t Value = nextWord();
    std::string_view Rest = Name;
    // A password may begin with dashes, but many an option that is only likely is a switch.
    bool IsSure =
        holdsAny(Name, SureWords) || endsWithAny(Name, "-pass -pwd -token -apikey -api-key");
    if ((hasAt(Text, Value, "--") && !IsSure) || isAny(takeWord(Rest), Switches))
      return {};
    if (Name[0] == '-')
      return valueOf(Name, Value);
    if (isAny(Name, "identified") && charAt(At) != 0)
      return restOfArgument(Value);
    bool IsProgram = Begin == 0 && charAt(At) == 0;
    std::string_view Last = lastWord(Name);
    bool IsPlain = isAny(Name, "auth token") || holdsAny(Last, SureWords) ||
                   (holdsAny(Name, SureWords) && endsWithAny(Last, LikelyWords));
    return IsPlain && !IsProgram ? restOfArgument(Value) : Span{};
  }

  /// -pSECRET, -p SECRET and -u USER:SECRET.
  constexpr Span afterShortOption(size_t Begin) const {
    std::string_view Name = slice(Text, Begin, At);
    if (isAny(lastWord(Name), Logins))
      return afterUser(charAt(At) == '=' ? At + 1 : nextWord());
    char Letter = charAt(Begin + 1);
    if (!isLetter(Letter))
      return {};
    bool IsAttached = isInWord(charAt(Begin + 2));
    size_t Value = IsAttached ? Begin + 2 : nextWord();
    if (Letter == 'u' || Letter == 'U')
      return afterUser(Value);
    if (!IsAttached && charAt(Value) == '-')
      return {};
    if (Letter == PasswordLetter)
      return restOfArgument(Value);
    if (Letter != 'p' || isPortOrFile(Value) || (IsAttached && isOptionWithP(Name)))
      return {};
    return restOfArgument(Value);
  }

  constexpr Span afterUser(size_t Begin) const {
    size_t End = skipWhile(skipAny(Begin, "\"'"),
                           [](char Char) { return isInName(Char) || isOneOf(Char, "@\\+"); });
    // Digits alone are a user's and a group's numbers.
    if (!isOneOf(charAt(End), ":%") || hasAt(Text, End, "://") ||
        (End != Begin && skipWhile(Begin, isDigit) == End))
      return {};
    return restOfArgument(End + 1);
  }

  /// Such as 8080, 127.0.0.1:80:80/tcp, 0.5, 1e-3, ./out and params.in.
  constexpr bool isPortOrFile(size_t Begin) const {
    constexpr size_t LongestPort = 5;
    if (!isInWord(charAt(skipAny(Begin, "0123456789"))))
      return skipWhile(Begin, isDigit) - Begin <= LongestPort;
    size_t End = skipAny(Begin, "0123456789.:,-x");
    if (!isInWord(charAt(End)) || hasAt(Text, End, "/tcp") || hasAt(Text, End, "/udp"))
      return true;
    if (size_t Exponent = skipAny(Begin, "0123456789.");
        Exponent != Begin && isOneOf(charAt(Exponent), "eE") && isOneOf(charAt(Exponent + 1), "+-"))
      return !isInWord(charAt(skipWhile(Exponent + 2, isDigit)));
    End = skipWhile(Begin, [](char Char) { return isInName(Char) || Char == '/'; });
    std::string_view Path = slice(Text, Begin, End);
    // Base64 has slashes, but no dots.
    return !isInWord(charAt(End)) &&
           (startsWithAny(Path, "/ ./ ../") || endsWithAny(Path, FileEndings) ||
            (isOneOf('/', Path) && isOneOf('.', Path)));
  }

  /// Such as -pthread and -pc_type, or a few switches together, such as -pv.
  constexpr bool isOptionWithP(std::string_view Name) const {
    constexpr size_t MostSwitches = 3;
    for (char Char : Name)
      if (!isLower(Char) && Char != '-' && Char != '_')
        return false;
    Name.remove_prefix(1);
    return (!isInWord(charAt(At)) || charAt(At) == '=') &&
           (Name.size() <= MostSwitches || startsWithAny(Name, OptionsWithP) ||
            isAny(Name, "pass password passwd passin passout passes"));
  }

  std::string_view Text;
  size_t At = 0;
  size_t SearchedTo = 0;
  size_t LastAtSign = 0;
  bool HidesNextArgument = false;
  bool HasNamedUser = false;
  char PasswordLetter = 0; // of the last program in PasswordOptions that the text has named
};

/// Variables are taken unasked, so a part of a word is enough to withhold one.
constexpr bool hasPartOfSecretsName(std::string_view Name) {
  std::string_view Before;
  for (std::string_view Word = takeWord(Name); !Word.empty(); Before = Word, Word = takeWord(Name))
    if (holdsAny(Word, "key token pass pwd cred auth cookie jwt cert") &&
        !isLookalike(Before, Word))
      return true;
  return false;
}

/// Whether the value of a fact must be withheld, because of its name or of what it holds.
constexpr bool mayBeSecret(std::string_view Name, std::string_view Value) {
  // InfiniBand's partition key is a number of 16 bits, which no private key is.
  constexpr size_t LongestPartitionKey = 6;
  if (endsWithAny(Name, "_pkey") && Value.size() <= LongestPartitionKey)
    Name.remove_suffix(sizeof("pkey"));
  // A program records a note on purpose.
  if (!hasAt(Name, 0, "note.") && (holdsAny(Name, SureWords) || hasPartOfSecretsName(Name)))
    return true;
  size_t Digits = 0;
  while (Digits < Value.size() && isDigit(Value[Digits]))
    ++Digits;
  Verdict Judged = judgeName(Name);
  return Judged == Verdict::Secret ||
         (Judged == Verdict::SecretUnlessNumber && Digits < Value.size()) ||
         Finder(Value).next().End != 0;
}

/// In arguments that each end in a zero, puts up to three stars in the place of each secret.
/// Returns what is left, which is never longer.
constexpr std::string_view hideInArguments(char *Arguments, size_t Size) {
  constexpr size_t MostStars = 3;
  Finder Secrets({Arguments, Size});
  size_t Kept = 0;
  for (size_t Read = 0; Read < Size;) {
    Span Found = Secrets.next();
    if (Found.End == 0)
      Found = {Size, Size};
    while (Read < Found.Begin)
      Arguments[Kept++] = Arguments[Read++];
    for (; Read < Found.End; ++Read)
      if (Read - Found.Begin < MostStars)
        Arguments[Kept++] = '*';
  }
  return {Arguments, Kept};
}

} // namespace tally::secrets

#endif
