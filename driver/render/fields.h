// Rows as data for other programs.
//
// Each kind of row has one function that lists its fields to a FieldWriter. The JSON, the CSV and
// the page are all written from that list, and they find the titles of columns by listing a blank
// row.

#ifndef TALLY_DRIVER_RENDER_FIELDS_H
#define TALLY_DRIVER_RENDER_FIELDS_H

#include "driver/render/subject.h"

#include "llvm/Support/JSON.h"

#include <cmath>

namespace tally::render {

/// A number, a flag, a text of any bytes, or null. Like a Twine, it only points to its text.
struct Datum {
  enum class Type : uint8_t { Null, Flag, Signed, Unsigned, Real, Text };

  Datum() = default;
  Datum(bool Value) : Is(Type::Flag), Whole(Value) {}
  Datum(double Value) : Is(std::isfinite(Value) ? Type::Real : Type::Null), Real(Value) {}
  Datum(llvm::StringRef Value) : Is(Type::Text), Text(Value) {}
  Datum(const char *Value) : Datum(llvm::StringRef(Value)) {}
  Datum(const std::string &Value) : Datum(llvm::StringRef(Value)) {}
  template <typename Number, typename = std::enable_if_t<std::is_integral_v<Number>>>
  Datum(Number Value)
      : Is(std::is_signed_v<Number> ? Type::Signed : Type::Unsigned), Whole(Value) {}
  template <typename Inner>
  Datum(const std::optional<Inner> &Value) : Datum(Value ? Datum(*Value) : Datum()) {}

  llvm::json::Value toJson() const;

  Type Is = Type::Null;
  uint64_t Whole = 0;
  double Real = 0;
  llvm::StringRef Text;
};

inline Datum nullUnless(bool IsKnown, Datum Value) { return IsKnown ? Value : Datum(); }

struct Field {
  llvm::StringRef Key;
  Datum Value;
  bool IsPresent = true; // or else JSON lacks the key, and CSV has an empty cell
};

class JsonWriter;

class FieldWriter {
public:
  explicit FieldWriter(const Report &Subject) : Subject(Subject) {}
  virtual ~FieldWriter() = default;

  void put(llvm::StringRef Key, Datum Value, bool IsPresent = true) {
    write({Key, Value, IsPresent});
  }
  void put(std::initializer_list<Field> Fields);
  /// A field for each of Values, with the key at the same position.
  void putEach(const char *const *Keys, llvm::ArrayRef<uint64_t> Values);
  /// An array in JSON, and else one text with Separator between them.
  void putTexts(llvm::StringRef Key, llvm::ArrayRef<llvm::StringRef> Texts,
                llvm::StringRef Separator = "");
  /// For the fields that only JSON has. Null in any other format.
  virtual JsonWriter *json() { return nullptr; }

  const Report &Subject;

private:
  virtual void write(const Field &One) = 0;
};

/// Hands each field to a function.
class FieldVisitor : public FieldWriter {
public:
  FieldVisitor(const Report &Subject, std::function<void(const Field &)> Visit)
      : FieldWriter(Subject), Visit(std::move(Visit)) {}

private:
  void write(const Field &One) override { Visit(One); }
  std::function<void(const Field &)> Visit;
};

class JsonWriter : public FieldWriter, public llvm::json::OStream {
public:
  JsonWriter(const Report &Subject, llvm::raw_ostream &Out, unsigned Indent)
      : FieldWriter(Subject), OStream(Out, Indent) {}

  JsonWriter *json() override { return this; }
  void putObject(llvm::StringRef Key, std::initializer_list<Field> Fields) {
    attributeObject(Key, [&] { put(Fields); });
  }
  void putSentences(llvm::StringRef Key, llvm::ArrayRef<std::string> Texts) {
    putTexts(Key, std::vector<llvm::StringRef>(Texts.begin(), Texts.end()));
  }
  void putCallKinds(const analysis::KindCounts &Counts) {
    attributeObject("call_kinds", [&] { putEach(CallKindNames, Counts); });
  }

  /// An array with an object for each row. PutRow takes this writer and a row.
  template <typename Range, typename Lister>
  void putRows(llvm::StringRef Key, const Range &Rows, Lister PutRow) {
    attributeArray(Key, [&] {
      for (const auto &Row : Rows)
        object([&] { PutRow(*this, Row); });
    });
  }

private:
  void write(const Field &One) override;
};

/// Writes one table (RFC 4180). A row may skip fields, but must list the others in their order.
class CsvWriter : public FieldWriter {
public:
  CsvWriter(const Report &Subject, llvm::raw_ostream &Out) : FieldWriter(Subject), Out(Out) {}

  /// Writes the keys that List puts as the line of titles, unless that is written already.
  void titles(llvm::function_ref<void()> List);
  void row(llvm::function_ref<void()> List);
  bool hasTitles() const { return !Titles.empty(); }

  template <typename Row, typename Lister>
  void putRows(const std::vector<Row> &Rows, Lister PutRow) {
    titles([&] { PutRow(*this, Row()); });
    for (const Row &One : Rows)
      row([&] { PutRow(*this, One); });
  }

  std::function<void()> PutFirst; // the fields that start every row, if there are any

private:
  void write(const Field &One) override;

  llvm::raw_ostream &Out;
  std::vector<std::string> Titles;
  bool IsInTitles = false;
  size_t Column = 0; // the one that the stream has reached
};

} // namespace tally::render

#endif
