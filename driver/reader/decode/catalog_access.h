// How the decoding of one profile uses the catalog, which it may share with other threads.

#ifndef TALLY_DRIVER_READER_DECODE_CATALOG_ACCESS_H
#define TALLY_DRIVER_READER_DECODE_CATALOG_ACCESS_H

#include "driver/model/profile.h"

#include <mutex>

namespace tally::reader {

/// The strings that threads met while they shared a catalog. It adopts them afterwards.
struct NewStrings {
  std::mutex Lock;
  llvm::StringSet<> All;
};

class CatalogAccess {
public:
  /// With Shared, other threads are reading Code too, so it is left as it is. A function or a site
  /// that would change it is then refused, and what was decoded is of no use.
  explicit CatalogAccess(model::Catalog &Code, NewStrings *Shared = nullptr)
      : Code(Code), Shared(Shared) {}

  llvm::StringRef intern(llvm::StringRef Text) {
    if (!Shared)
      return Code.intern(Text);
    if (std::optional<llvm::StringRef> Known = Code.findString(Text))
      return *Known;
    std::lock_guard<std::mutex> Guard(Shared->Lock);
    return Shared->All.insert(Text).first->getKey();
  }
  model::FunctionId addFunction(const model::Function &New, bool OnePerSymbol) {
    return Shared ? orRefuse(Code.findFunction(New, OnePerSymbol))
                  : Code.addFunction(New, OnePerSymbol);
  }
  model::SiteId addSite(const model::Site &New, uint32_t Position) {
    return Shared ? orRefuse(Code.findSite(New, Position)) : Code.addSite(New, Position);
  }

  const model::Function &function(model::FunctionId Id) const { return Code.function(Id); }
  const model::Site &site(model::SiteId Id) const { return Code.site(Id); }
  bool wasRefused() const { return WasRefused; }

private:
  uint32_t orRefuse(std::optional<uint32_t> Id) {
    WasRefused |= !Id;
    return Id.value_or(0);
  }

  model::Catalog &Code;
  NewStrings *Shared;
  bool WasRefused = false;
};

} // namespace tally::reader

#endif
