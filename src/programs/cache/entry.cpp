// An entry is its key, a checksum and the payload.
#include "programs/cache/entry.hpp"

#include "contract/wire.hpp"

namespace weft::cache {
namespace {

struct Entry {
  Digest key;
  Digest checksum;
  std::string_view payload;
};

}  // namespace

std::string seal(const Digest& key, std::string_view payload) {
  return wire::encode(Entry{key, hash(payload), payload});
}

std::optional<std::string_view> unseal(const Digest& key, std::string_view entry) {
  const std::optional<Entry> fields = wire::decode<Entry>(entry);
  if (!fields || fields->key != key || fields->checksum != hash(fields->payload)) {
    return std::nullopt;
  }
  return fields->payload;
}

}  // namespace weft::cache
