// Any bytes are refused or decode to a message, which then survives being sent again.
#include "contract/messages.hpp"
#include "contract/wire.hpp"
#include "fuzz.hpp"

namespace weft {
namespace {

template <class Message>
void check(std::string_view input) {
  // Unlike decode, a bare Reader keeps what it got from a short input, so more inputs get this far.
  wire::Reader reader{input};
  Message message;
  reader(message);
  expect(wire::decode<Message>(input).has_value() == (!reader.overran && reader.rest.empty()));

  const std::string bytes = wire::encode(message);
  const std::optional<Message> again = wire::decode<Message>(bytes);
  expect(again && wire::encode(*again) == bytes);
}

}  // namespace

void fuzz_one(std::string_view input) {
  check<Request>(input);
  check<Reply>(input);
}

}  // namespace weft
