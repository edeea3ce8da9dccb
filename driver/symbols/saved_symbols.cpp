// See saved_symbols.h. Records that occur by the thousand are arrays:
//
//   files:  [path, md5]
//   places: [address, symbol, symbol's start, file, line, unit,
//            then for each frame: function, file, line]
//
// A string that is not UTF-8 is saved as {"hex": ...}. Numbers of 64 bits are saved as signed.

#include "driver/symbols/saved_symbols.h"

#include "driver/support/problem.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace tally::symbols {
namespace {

constexpr StringLiteral StateNames[] = {"found", "missing", "changed", "unreadable"};
constexpr StringLiteral LevelNames[] = {"names", "lines"};
constexpr std::pair<StringLiteral, bool BinarySymbols::*> Flags[] = {
    {"stripped", &BinarySymbols::IsStripped},
    {"has_debug_info", &BinarySymbols::HasDebugInfo},
    {"lacks_split_info", &BinarySymbols::LacksSplitInfo},
    {"has_bad_debug_info", &BinarySymbols::HasBadDebugInfo}};
constexpr size_t NumbersPerPlace = 6;
constexpr size_t NumbersPerFrame = 3;

json::Value textValue(const std::string &Text) {
  if (json::isUTF8(Text))
    return Text;
  return json::Object{{"hex", toHex(Text)}};
}

json::Value numberValue(uint64_t Number) { return static_cast<int64_t>(Number); }

void writePlace(json::OStream &Out, uint64_t Address, const CodePlace &Place) {
  const auto Write = [&](std::initializer_list<uint64_t> Numbers) {
    for (uint64_t Number : Numbers)
      Out.value(numberValue(Number));
  };
  Out.array([&] {
    Write({Address, Place.Symbol, Place.SymbolStart, Place.File, Place.Line, Place.Unit});
    for (const SourceFrame &Frame : Place.Frames)
      Write({Frame.Function, Frame.File, Frame.Line});
  });
}

/// LLVM's parser recurses without a limit.
bool nestsTooDeeply(StringRef Text) {
  constexpr int MostLevels = 8;
  int Depth = 0;
  bool InString = false;
  for (size_t At = 0; At < Text.size() && Depth <= MostLevels; ++At) {
    if (Text[At] == '"')
      InString = !InString;
    else if (InString)
      At += Text[At] == '\\' ? 1 : 0;
    else if (Text[At] == '[' || Text[At] == '{')
      ++Depth;
    else if (Text[At] == ']' || Text[At] == '}')
      --Depth;
  }
  return Depth > MostLevels;
}

/// A value that is absent or wrong reads as empty, and the first key with one is remembered.
class Loader {
public:
  explicit Loader(const json::Object &Top) : Top(Top) {}

  BinarySymbols load() {
    BinarySymbols Result;
    Result.Binary = {text(field("path")), text(field("build_id")), number(field("size")),
                     number(field("modified_ns"))};
    Result.Level = static_cast<Detail>(choice(field("level"), LevelNames));
    Result.State = static_cast<BinaryState>(choice(field("state"), StateNames));
    Result.BuiltNs = number(field("built_ns"));
    for (const auto &[Name, Member] : Flags)
      if (const auto Value = field(Name).getAsBoolean(); expect(bool(Value)))
        Result.*Member = *Value;
    for (const json::Value &Name : array(field("names")))
      Result.Names.push_back(text(Name));
    for (const json::Value &File : array(field("files")))
      if (const json::Array &Pair = array(File); expect(Pair.size() == 2))
        Result.Files.push_back({text(Pair[0]), text(Pair[1])});
    for (const json::Value &Place : array(field("places")))
      loadPlace(array(Place), Result);
    return Result;
  }

  StringRef BadKey;

private:
  void loadPlace(const json::Array &Numbers, BinarySymbols &Into) {
    if (!expect(Numbers.size() >= NumbersPerPlace &&
                (Numbers.size() - NumbersPerPlace) % NumbersPerFrame == 0))
      return;
    const auto Name = [&](size_t At) { return below(Numbers[At], Into.Names.size()); };
    const auto File = [&](size_t At) { return below(Numbers[At], Into.Files.size()); };
    const auto Line = [&](size_t At) { return below(Numbers[At], uint64_t{UINT32_MAX} + 1); };
    CodePlace Place = {Name(1), number(Numbers[2]), File(3), Line(4), {}, Name(5)};
    for (size_t At = NumbersPerPlace; At < Numbers.size(); At += NumbersPerFrame)
      Place.Frames.push_back({Name(At), File(At + 1), Line(At + 2)});
    expect(Into.Places.emplace(number(Numbers[0]), std::move(Place)).second);
  }

  bool expect(bool Condition) {
    if (!Condition && BadKey.empty())
      BadKey = Key;
    return Condition;
  }
  const json::Value &field(StringRef Name) {
    Key = Name;
    const json::Value *Found = Top.get(Name);
    return Found ? *Found : Absent;
  }
  const json::Array &array(const json::Value &Value) {
    return expect(Value.getAsArray()) ? *Value.getAsArray() : Empty;
  }
  uint64_t number(const json::Value &Value) {
    const auto Number = Value.getAsInteger();
    return expect(bool(Number)) ? *Number : 0;
  }
  uint32_t below(const json::Value &Value, uint64_t Limit) {
    const uint64_t Number = number(Value);
    return expect(Number < Limit) ? Number : 0;
  }
  std::string text(const json::Value &Value) {
    if (const auto Plain = Value.getAsString())
      return Plain->str();
    std::string Bytes;
    const json::Object *Wrapped = Value.getAsObject();
    expect(Wrapped && Wrapped->getString("hex") &&
           tryGetFromHex(*Wrapped->getString("hex"), Bytes));
    return Bytes;
  }
  size_t choice(const json::Value &Value, ArrayRef<StringLiteral> Choices) {
    const size_t Index = find(Choices, StringRef(text(Value))) - Choices.begin();
    return expect(Index < Choices.size()) ? Index : 0;
  }

  const json::Object &Top;
  const json::Value Absent = nullptr;
  const json::Array Empty;
  StringRef Key;
};

} // namespace

std::string saveSymbols(const BinarySymbols &Symbols) {
  std::string Text;
  raw_string_ostream Stream(Text);
  json::OStream Out(Stream);
  Out.object([&] {
    Out.attribute("path", textValue(Symbols.Binary.Path));
    Out.attribute("build_id", textValue(Symbols.Binary.BuildId));
    Out.attribute("size", numberValue(Symbols.Binary.FileSize));
    Out.attribute("modified_ns", numberValue(Symbols.Binary.ModifiedNs));
    Out.attribute("level", LevelNames[static_cast<size_t>(Symbols.Level)]);
    Out.attribute("state", StateNames[static_cast<size_t>(Symbols.State)]);
    Out.attribute("built_ns", numberValue(Symbols.BuiltNs));
    for (const auto &[Name, Member] : Flags)
      Out.attribute(Name, Symbols.*Member);
    // The first name and the first file are always the unknown one.
    Out.attributeArray("names", [&] {
      for (const std::string &Name : drop_begin(Symbols.Names))
        Out.value(textValue(Name));
    });
    Out.attributeArray("files", [&] {
      for (const SourceFile &File : drop_begin(Symbols.Files))
        Out.value(json::Array{textValue(File.Path), textValue(File.Md5)});
    });
    Out.attributeArray("places", [&] {
      for (const auto &[Address, Place] : Symbols.Places)
        writePlace(Out, Address, Place);
    });
  });
  return Stream.str();
}

Expected<BinarySymbols> loadSymbols(StringRef Text) {
  const std::string Damaged = "its saved symbols are damaged: ";
  if (nestsTooDeeply(Text))
    return fail(Damaged + "they nest too deeply");
  Expected<json::Value> Parsed = json::parse(Text);
  if (!Parsed)
    return fail(Damaged + toString(Parsed.takeError()));
  if (!Parsed->getAsObject())
    return fail(Damaged + "they are not a JSON object");
  Loader Reader(*Parsed->getAsObject());
  BinarySymbols Result = Reader.load();
  if (!Reader.BadKey.empty())
    return fail(Damaged + "'" + Reader.BadKey + "' is absent or has a wrong value");
  return Result;
}

} // namespace tally::symbols
