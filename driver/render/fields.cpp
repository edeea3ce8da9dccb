// See fields.h.

#include "driver/render/fields.h"

#include "driver/support/text.h"

#include "llvm/ADT/StringExtras.h"

namespace tally::render {
namespace {

using llvm::StringRef;

void writeCsvText(llvm::raw_ostream &Out, StringRef Value) {
  std::string Text = printable(Value);
  // A spreadsheet would run these as a formula.
  if (StringRef(Text).ltrim().find_first_of("=+-@") == 0)
    Text.insert(0, "'");
  // Some spreadsheets split fields at semicolons.
  StringRef Quote = Text.find_first_of(",;\"") == std::string::npos ? "" : "\"";
  Out << Quote;
  llvm::interleave(llvm::split(Text, "\""), Out, "\"\"");
  Out << Quote;
}

} // namespace

llvm::json::Value Datum::toJson() const {
  switch (Is) {
  case Type::Flag:
    return Whole != 0;
  case Type::Signed:
    return static_cast<int64_t>(Whole);
  case Type::Unsigned:
    return Whole;
  case Type::Real:
    return Real;
  case Type::Text:
    return validUtf8(Text);
  case Type::Null:
    break;
  }
  return nullptr;
}

void FieldWriter::put(std::initializer_list<Field> Fields) {
  for (const Field &One : Fields)
    write(One);
}

void FieldWriter::putEach(const char *const *Keys, llvm::ArrayRef<uint64_t> Values) {
  for (uint64_t Value : Values)
    put(*Keys++, Value);
}

void FieldWriter::putTexts(StringRef Key, llvm::ArrayRef<StringRef> Texts, StringRef Separator) {
  JsonWriter *Json = json();
  if (!Json)
    return put(Key, llvm::join(Texts, Separator));
  Json->attributeArray(Key, [&] {
    for (StringRef Text : Texts)
      Json->value(validUtf8(Text));
  });
}

void JsonWriter::write(const Field &One) {
  if (One.IsPresent)
    attribute(One.Key, One.Value.toJson());
}

void CsvWriter::titles(llvm::function_ref<void()> List) {
  if (hasTitles())
    return;
  IsInTitles = true;
  if (PutFirst)
    PutFirst();
  List();
  IsInTitles = false;
  Out << llvm::join(Titles, ",") << "\r\n";
}

void CsvWriter::row(llvm::function_ref<void()> List) {
  Column = 0;
  if (PutFirst)
    PutFirst();
  List();
  Out << std::string(Titles.size() - 1 - Column, ',') << "\r\n";
}

void CsvWriter::write(const Field &One) {
  if (IsInTitles)
    return Titles.push_back(One.Key.str());
  for (; Titles.at(Column) != One.Key; ++Column)
    Out << ',';
  if (One.IsPresent && One.Value.Is == Datum::Type::Text)
    writeCsvText(Out, One.Value.Text);
  else if (One.IsPresent && One.Value.Is != Datum::Type::Null)
    Out << One.Value.toJson();
}

} // namespace tally::render
