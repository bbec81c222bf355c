#ifndef MISA_COMMON_BASE_DIGEST_H_
#define MISA_COMMON_BASE_DIGEST_H_

#include <string>
#include <string_view>

namespace misa {

inline constexpr size_t kDigestSize = 32;

// Both return kDigestSize raw bytes.
std::string Sha256(std::string_view bytes);
std::string HmacSha256(std::string_view key, std::string_view bytes);

// 16 raw bytes, for protocols that ask for it. It proves nothing.
std::string Md5(std::string_view bytes);

}  // namespace misa

#endif  // MISA_COMMON_BASE_DIGEST_H_
