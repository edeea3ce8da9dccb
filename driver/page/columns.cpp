// See columns.h.

#include "driver/page/columns.h"

#include "driver/support/text.h"

namespace tally::page {

void Columns::putJson(llvm::StringRef Key, const llvm::json::Value &Value) {
  if (At == Texts.size())
    Texts.emplace_back(Key, "");
  std::string &Values = Texts[At++].second;
  llvm::raw_string_ostream(Values) << (Values.empty() ? "" : ",") << Value;
}

void Columns::write(const render::Field &One) {
  using Type = render::Datum::Type;
  if (One.Value.Is == Type::Text)
    putJson(One.Key, printable(One.Value.Text));
  else // 0 and 1 are shorter than false and true
    putJson(One.Key, One.Value.Is == Type::Flag ? One.Value.Whole : One.Value.toJson());
}

void Columns::putFigures(const model::Figures &Sum, analysis::Places Where) {
  for (const analysis::Figure *One : Subject.Figures)
    if ((One->ShownIn & Where) != 0)
      put(One->Key, One->In == analysis::Unit::Ns ? One->Of(Sum).value_or(0) : One->Of(Sum));
}

void Columns::writeTo(JsonWriter &Json, llvm::StringRef Key, bool HasRows) const {
  Json.attributeObject(Key, [&] {
    for (const auto &Column : Texts)
      Json.attributeArray(Column.first,
                          [&] { Json.rawValue(HasRows ? llvm::StringRef(Column.second) : ""); });
  });
}

} // namespace tally::page
