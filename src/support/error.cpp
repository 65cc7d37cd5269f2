#include "support/error.hpp"

namespace weft {

void fail(std::int32_t code, const char* why) { throw Error(code, why); }
void fail(std::int32_t code, std::string why) { throw Error(code, std::move(why)); }

}  // namespace weft
