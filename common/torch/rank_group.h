// c10d, without its headers.

#ifndef MISA_COMMON_TORCH_RANK_GROUP_H_
#define MISA_COMMON_TORCH_RANK_GROUP_H_

#include <filesystem>
#include <memory>
#include <string>

namespace at {
class Tensor;
}  // namespace at

namespace misa {

// Processes of one machine that add up their tensors: through RCCL on AMD, NCCL on NVIDIA and Gloo
// on the CPU. All must make the same calls in the same order. Like Torch, it throws: see errors.h.
class RankGroup {
 public:
  // They find each other through `store`, a file that does not exist before.
  RankGroup(const std::filesystem::path& store, int rank, int size, const std::string& device);
  ~RankGroup();

  int rank() const { return rank_; }
  int size() const { return size_; }

  // Replaces a contiguous tensor with the sum of all ranks' own.
  void Sum(at::Tensor& tensor);

  // Waits until no other rank needs this one.
  void Leave();

 private:
  struct Connection;

  int rank_;
  int size_;
  std::unique_ptr<Connection> connection_;
};

}  // namespace misa

#endif  // MISA_COMMON_TORCH_RANK_GROUP_H_
