// An entry gives back its payload, under its own key alone, and not once a byte has changed.
#include "programs/cache/entry.hpp"

#include "contract/wire.hpp"
#include "fuzz.hpp"
#include "programs/variants/code_supply.hpp"

void weft::fuzz_one(std::string_view input) {
  if (const std::optional<std::string_view> payload = cache::unseal({}, input)) {
    expect(cache::seal({}, *payload) == input);
  }

  const Digest key = hash(input);
  std::string entry = cache::seal(key, input);
  expect(cache::unseal(key, entry) == input);
  expect(!cache::unseal({key.low + 1, key.high}, entry));
  expect(!cache::unseal(key, std::string_view(entry).substr(0, key.low % entry.size())));
  ++entry[key.high % entry.size()];
  expect(!cache::unseal(key, entry));

  // The cache's other payloads are parts of messages.
  wire::decode<std::vector<Verdict>>(input);
}
