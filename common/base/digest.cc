#include "common/base/digest.h"

#include <openssl/evp.h>
#include <openssl/hmac.h>

#include <array>

#include "absl/log/absl_check.h"

namespace misa {

std::string Sha256(std::string_view bytes) {
  std::array<unsigned char, kDigestSize> digest{};
  ABSL_CHECK(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_sha256(), nullptr));
  return {digest.begin(), digest.end()};
}

std::string HmacSha256(std::string_view key, std::string_view bytes) {
  std::array<unsigned char, kDigestSize> digest{};
  ABSL_CHECK(HMAC(EVP_sha256(), key.data(), key.size(),
                  reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data(),
                  nullptr));
  return {digest.begin(), digest.end()};
}

std::string Md5(std::string_view bytes) {
  std::array<unsigned char, 16> digest{};
  ABSL_CHECK(EVP_Digest(bytes.data(), bytes.size(), digest.data(), nullptr, EVP_md5(), nullptr));
  return {digest.begin(), digest.end()};
}

}  // namespace misa
