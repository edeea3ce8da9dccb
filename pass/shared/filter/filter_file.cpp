// See filter_file.h. Both syntaxes become rules with patterns for fnmatch().

#include "pass/shared/filter/filter_file.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Path.h"

namespace tally::filter {
namespace {

using llvm::Error;
using llvm::StringRef;
using llvm::Twine;

enum class Holds : uint8_t { Functions, Files, NothingForTally };

struct Block {
  StringRef Begin;
  StringRef End;
  Holds Entries;
  bool Includes = false;
};

constexpr Block TauBlocks[] = {
    {"BEGIN_EXCLUDE_LIST", "END_EXCLUDE_LIST", Holds::Functions},
    {"BEGIN_INCLUDE_LIST", "END_INCLUDE_LIST", Holds::Functions, true},
    {"BEGIN_FILE_EXCLUDE_LIST", "END_FILE_EXCLUDE_LIST", Holds::Files},
    {"BEGIN_FILE_INCLUDE_LIST", "END_FILE_INCLUDE_LIST", Holds::Files, true},
    {"BEGIN_INSTRUMENT_SECTION", "END_INSTRUMENT_SECTION", Holds::NothingForTally},
    {"BEGIN_LOOPS_LIST", "END_LOOPS_LIST", Holds::NothingForTally},
};

constexpr Block ScorePBlocks[] = {
    {"SCOREP_REGION_NAMES_BEGIN", "SCOREP_REGION_NAMES_END", Holds::Functions},
    {"SCOREP_FILE_NAMES_BEGIN", "SCOREP_FILE_NAMES_END", Holds::Files},
};

/// What word processors and web pages leave in pasted text, and no name would match.
constexpr std::pair<StringRef, const char *> Lookalikes[] = {{"\u00a0", "a no-break space"},
                                                             {"\u200b", "a zero-width space"},
                                                             {"\u201c", "a curly quote"},
                                                             {"\u201d", "a curly quote"},
                                                             {"\ufeff", "a byte order mark"}};

StringRef takeLine(StringRef &Rest) {
  StringRef Line = Rest.take_front(Rest.find_first_of("\r\n"));
  Rest = Rest.drop_front(Line.size());
  if (!Rest.consume_front("\r\n"))
    Rest = Rest.substr(1);
  return Line.trim();
}

/// TAU's wildcard is Any; its other signs stand for themselves, but for "?".
std::string globOfTau(StringRef Entry, char Any) {
  std::string Glob;
  for (char Next : Entry) {
    if (Next != Any && (Next == '*' || Next == '\\' || (Next == '[' && Any == '*')))
      Glob += '\\';
    Glob += Next == Any ? '*' : Next;
  }
  return Glob;
}

class Parser {
public:
  Parser(StringRef Path, bool IsScoreP)
      : Path(Path), Name(llvm::sys::path::filename(Path)), IsScoreP(IsScoreP),
        Rules(IsScoreP ? Precedence::LastWins : Precedence::ExclusionWins,
              ("the include list of " + Name).str()) {}

  llvm::Expected<Filter> parse(StringRef Text) {
    while (!Text.empty()) {
      StringRef Line = takeLine(Text);
      ++LineNumber;
      if (Line.contains('\0'))
        return fail("this is not UTF-8 text", "save the file as UTF-8");
      if (Line.empty() || Line.front() == '#')
        continue;
      if (Error Failure = IsScoreP ? readScorePLine(Line) : readTauLine(Line))
        return Failure;
      if (Rules.slowRuleCount() > MaxSlowRules)
        return fail("more than " + Twine(MaxSlowRules) + " entries are files or have wildcards",
                    "use fewer and wider patterns");
    }
    // Score-P lets the end of the file close a block.
    if (Open && !IsScoreP) {
      LineNumber = OpenedAt;
      return fail(Open->Begin + " is never closed", "end its entries with " + Open->End);
    }
    return std::move(Rules);
  }

private:
  Error fail(const Twine &What, const Twine &Advice) const {
    return llvm::createStringError(llvm::inconvertibleErrorCode(),
                                   Path + ":" + Twine(LineNumber) + ": " + What + "; " + Advice);
  }

  static std::string quoted(StringRef Text) {
    constexpr size_t MostShown = 60;
    std::string Shown;
    llvm::raw_string_ostream Out(Shown);
    llvm::printEscapedString(Text.take_front(MostShown), Out);
    return "'" + Out.str() + (Text.size() > MostShown ? "...'" : "'");
  }

  Rule rule(bool Includes, StringRef Entry) const {
    return {Includes, (Name + ":" + Twine(LineNumber)).str(), Entry.str()};
  }

  llvm::ArrayRef<Block> blocks() const {
    return IsScoreP ? llvm::ArrayRef<Block>(ScorePBlocks) : llvm::ArrayRef<Block>(TauBlocks);
  }

  const Block *blockOf(StringRef Keyword) const {
    for (const Block &Known : blocks())
      if (Keyword.equals_insensitive(Known.Begin) || Keyword.equals_insensitive(Known.End))
        return &Known;
    return nullptr;
  }

  Error openOrClose(StringRef Keyword, const Block &Named) {
    bool Begins = Keyword.equals_insensitive(Named.Begin);
    if (Open && (Begins || Open != &Named))
      return fail(Keyword + " is inside the block of line " + Twine(OpenedAt),
                  "close that with " + Open->End);
    if (!Open && !Begins)
      return fail(Keyword + " closes nothing", "open the block with " + Named.Begin);
    Open = Begins ? &Named : nullptr;
    OpenedAt = LineNumber;
    IsInCapitals = Keyword == Named.Begin;
    HasSense = false;
    return Error::success();
  }

  Error checkEntry(StringRef Entry) const {
    for (const auto &[Bytes, Meaning] : Lookalikes)
      if (Entry.contains(Bytes))
        return fail(Twine("the line holds ") + Meaning, "type it again in plain text");
    if (Entry.size() > MaxPatternBytes)
      return fail("the entry is over the limit of " + Twine(MaxPatternBytes >> 10) + " KiB",
                  "shorten it with a wildcard");
    constexpr unsigned MostTypos = 2;
    std::string Capitals = Entry.take_front(Entry.find_first_of(" \t")).upper();
    for (const Block &Known : blocks())
      for (StringRef Keyword : {Known.Begin, Known.End})
        if ((!Open || Keyword == Open->End) &&
            Keyword.edit_distance(Capitals, true, MostTypos) <= MostTypos)
          return fail(quoted(Entry) + " is not a keyword", "write just " + Keyword);
    if (!Open)
      return fail(quoted(Entry) + " is outside any block",
                  IsScoreP ? "put it after SCOREP_REGION_NAMES_BEGIN, or a # before it"
                           : "put it in a block such as TAU's BEGIN_EXCLUDE_LIST (or start the "
                             "file with Score-P's SCOREP_REGION_NAMES_BEGIN), or a # before it");
    return Error::success();
  }

  Error readTauLine(StringRef Line) {
    if (const Block *Named = blockOf(Line))
      return openOrClose(Line, *Named);
    if (Error Failure = checkEntry(Line))
      return Failure;
    if (Open->Entries == Holds::NothingForTally)
      return Error::success();
    // TAU would take all of it for one pattern, which matches nothing.
    if (size_t At = std::min(Line.find(" # "), Line.find("\t# "));
        At != StringRef::npos && Line.back() != '"' && !Line.substr(At).contains('('))
      return fail("a comment follows the entry", "give it a line of its own");
    if (Line.consume_front("\"") && !Line.consume_back("\""))
      return fail("the quote is never closed", "end the line with \"");
    if (Open->Entries == Holds::Files) {
      Rules.add(FilePattern(globOfTau(Line, '*'),
                            Line.contains('/') ? FilePattern::WholePath : FilePattern::BaseName),
                rule(Open->Includes, Line));
      return Error::success();
    }
    // Names that are copied from TAU's profiles end in a language and a place.
    Line = Line.split(" [{").first.trim();
    Line.consume_back(" C");
    Rules.add(FunctionPattern::forName(globOfTau(Line, '#')), rule(Open->Includes, Line));
    return Error::success();
  }

  Error readScorePLine(StringRef Line) {
    std::vector<std::string> Words(1);
    for (size_t At = 0; At < Line.size() && Line[At] != '#'; ++At) {
      if (llvm::isSpace(Line[At])) {
        Words.emplace_back();
        continue;
      }
      if (Line[At] == '\\') {
        if (++At == Line.size())
          return fail("the line ends in a backslash", "remove it: a rule goes on over lines");
        if (StringRef("*?[]\\").contains(Line[At]))
          Words.back() += '\\';
      }
      Words.back() += Line[At];
    }
    llvm::erase_if(Words, [](const std::string &Word) { return Word.empty(); });
    for (const std::string &Word : Words)
      if (Error Failure = readScorePWord(Word, &Word == Words.data() && Words.size() > 1))
        return Failure;
    return Error::success();
  }

  Error readScorePWord(StringRef Word, bool LeadsOthers) {
    if (const Block *Named = blockOf(Word))
      return openOrClose(Word, *Named);
    if (Error Failure = checkEntry(Word))
      return Failure;
    // A function may well be named "include".
    std::string Keyword = !IsInCapitals || !HasSense || LeadsOthers ? Word.upper() : Word.str();
    if (Keyword == "INCLUDE" || Keyword == "EXCLUDE") {
      HasSense = true;
      Includes = Keyword == "INCLUDE";
      IsMangled = false;
    } else if (!HasSense) {
      return fail(quoted(Word) + " is in no rule", "put EXCLUDE or INCLUDE before it");
    } else if (Keyword == "MANGLED" || Keyword == "DEMANGLED") {
      if (Open->Entries == Holds::Files)
        return fail(Keyword + " does not apply to files", "remove it");
      IsMangled = Keyword == "MANGLED";
    } else if (Open->Entries == Holds::Files) {
      Rules.add(FilePattern(Word, FilePattern::WholePath), rule(Includes, Word));
    } else {
      Rules.add(IsMangled ? FunctionPattern::forSymbol(Word) : FunctionPattern::forName(Word),
                rule(Includes, Word));
    }
    return Error::success();
  }

  StringRef Path;
  StringRef Name;
  bool IsScoreP;
  Filter Rules;
  size_t LineNumber = 0;
  const Block *Open = nullptr;
  size_t OpenedAt = 0;
  // Of Score-P's open block.
  bool IsInCapitals = true;
  bool HasSense = false;
  bool Includes = false;
  bool IsMangled = false;
};

bool isScoreP(StringRef Text) {
  while (!Text.empty())
    if (StringRef Line = takeLine(Text); !Line.empty() && Line.front() != '#')
      return Line.take_front(6).equals_insensitive("SCOREP");
  return false;
}

} // namespace

llvm::Expected<Filter> parseFilterFile(StringRef Text, StringRef Path) {
  std::string Converted;
  if (llvm::ArrayRef<char> Bytes(Text.data(), Text.size());
      llvm::hasUTF16ByteOrderMark(Bytes) && llvm::convertUTF16ToUTF8String(Bytes, Converted))
    Text = Converted;
  Text.consume_front("\ufeff");
  return Parser(Path, isScoreP(Text)).parse(Text);
}

} // namespace tally::filter
