// Writes rows as JSON with an array for each column, which profile.js reads.

#ifndef TALLY_DRIVER_PAGE_COLUMNS_H
#define TALLY_DRIVER_PAGE_COLUMNS_H

#include "driver/model/profile.h"
#include "driver/support/text.h"

#include "llvm/Support/JSON.h"

#include <functional>

namespace tally::page {

template <typename Row> class Columns {
public:
  /// The object ends with the lifetime of this.
  Columns(llvm::json::OStream &Json, llvm::StringRef Key, const std::vector<Row> &Rows)
      : Json(Json), Rows(Rows) {
    Json.attributeBegin(Key);
    Json.objectBegin();
  }
  Columns(llvm::json::OStream &, llvm::StringRef, std::vector<Row> &&) = delete;
  Columns(const Columns &) = delete;
  Columns &operator=(const Columns &) = delete;
  ~Columns() {
    Json.objectEnd();
    Json.attributeEnd();
  }

  /// Get is a member of Row, or a function of one. Strings may hold any bytes.
  template <typename Getter> Columns &add(llvm::StringRef Key, Getter Get) {
    Json.attributeArray(Key, [&] {
      for (const Row &One : Rows)
        write(std::invoke(Get, One));
    });
    return *this;
  }

  /// The columns of calls and times.
  template <typename Member> Columns &addFigures(Member Sum) {
    add("calls", [&](const Row &One) { return (One.*Sum).Calls; });
    add("self_ns", [&](const Row &One) { return (One.*Sum).SelfNs; });
    add("total_ns", [&](const Row &One) { return (One.*Sum).TotalNs; });
    add("self_estimated", [&](const Row &One) { return (One.*Sum).SelfIsEstimated; });
    return add("total_estimated", [&](const Row &One) { return (One.*Sum).TotalIsEstimated; });
  }

private:
  template <typename Cell> void write(std::optional<Cell> &&Value) {
    if (Value)
      write(*Value);
    else
      Json.value(nullptr);
  }

  template <typename Cell> void write(Cell &&Value) {
    if constexpr (std::is_same_v<std::decay_t<Cell>, bool>)
      Json.value(Value ? 1 : 0);
    else if constexpr (std::is_convertible_v<Cell, llvm::StringRef>)
      Json.value(printable(Value));
    else
      Json.value(std::decay_t<Cell>(std::forward<Cell>(Value)));
  }

  llvm::json::OStream &Json;
  const std::vector<Row> &Rows;
};

} // namespace tally::page

#endif
