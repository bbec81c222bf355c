// Owners of a GPU's memory and streams.

#ifndef MISA_SERVICES_MEMORY_AUTOMATON_GPU_RESOURCES_H_
#define MISA_SERVICES_MEMORY_AUTOMATON_GPU_RESOURCES_H_

#include <memory>

#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "services/memory/automaton/gpu/runtime.h"

namespace misa::automaton::gpu {

inline absl::Status ToStatus(Fault fault) {
  if (fault == nullptr) return absl::OkStatus();
  return Error(absl::StatusCode::kInternal, "GPU_FAILED", absl::StrCat("the GPU gave ", fault));
}

struct FreeBuffer {
  void operator()(void* pointer) const { BuiltInRuntime()->Free(memory, pointer); }
  Memory memory;
};

struct DestroyStream {
  void operator()(Stream stream) const { BuiltInRuntime()->DestroyStream(stream); }
};

// The first of some uninitialised items.
template <typename T>
using Buffer = std::unique_ptr<T, FreeBuffer>;

using OwnedStream = std::unique_ptr<void, DestroyStream>;

template <typename T>
absl::Status Allocate(Memory memory, size_t count, Buffer<T>& buffer) {
  void* pointer = nullptr;
  ABSL_RETURN_IF_ERROR(ToStatus(BuiltInRuntime()->Allocate(memory, count * sizeof(T), &pointer)));
  buffer = Buffer<T>(static_cast<T*>(pointer), {memory});
  return absl::OkStatus();
}

inline absl::StatusOr<OwnedStream> CreateStream() {
  Stream stream = nullptr;
  ABSL_RETURN_IF_ERROR(ToStatus(BuiltInRuntime()->CreateStream(&stream)));
  return OwnedStream(stream);
}

template <typename T>
absl::Status Upload(T* to, const T* from, size_t count, const OwnedStream& stream) {
  return ToStatus(BuiltInRuntime()->Upload(to, from, count * sizeof(T), stream.get()));
}

template <typename T>
absl::Status Download(T* to, const T* from, size_t count, const OwnedStream& stream) {
  return ToStatus(BuiltInRuntime()->Download(to, from, count * sizeof(T), stream.get()));
}

inline absl::Status Wait(const OwnedStream& stream) {
  return ToStatus(BuiltInRuntime()->Wait(stream.get()));
}

}  // namespace misa::automaton::gpu

#endif  // MISA_SERVICES_MEMORY_AUTOMATON_GPU_RESOURCES_H_
