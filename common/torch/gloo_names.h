// LibTorch contains Gloo, but ships without the Gloo headers that its ProcessGroupGloo.hpp
// includes. cmake/c10d.cmake answers those includes with this file.
//
// That is safe because ProcessGroupGloo and its options hold Gloo's types only by pointer, so their
// layout comes from Torch's header alone, and all the code that touches them is in the library.
// These declarations only let the inline functions parse, which we never call.

#ifndef MISA_COMMON_TORCH_GLOO_NAMES_H_
#define MISA_COMMON_TORCH_GLOO_NAMES_H_

#include <chrono>
#include <string>
#include <vector>

// NOLINTBEGIN(readability-identifier-naming): the names are Gloo's.
namespace gloo {

class Context {
 public:
  void setTimeout(std::chrono::milliseconds timeout);
};

namespace transport {
class Device;
class UnboundBuffer;
}  // namespace transport

namespace rendezvous {
class Store {
 public:
  virtual ~Store();
  virtual void set(const std::string& key, const std::vector<char>& value) = 0;
  virtual std::vector<char> get(const std::string& key) = 0;
  virtual void wait(const std::vector<std::string>& keys) = 0;
  virtual void wait(const std::vector<std::string>& keys,
                    const std::chrono::milliseconds& timeout) = 0;
};
}  // namespace rendezvous

}  // namespace gloo
// NOLINTEND(readability-identifier-naming)

#endif  // MISA_COMMON_TORCH_GLOO_NAMES_H_
