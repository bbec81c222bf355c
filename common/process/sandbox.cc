#include "common/process/sandbox.h"

#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstddef>
#include <filesystem>
#include <vector>

#include "absl/base/config.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace misa {
namespace {

#ifdef __x86_64__
constexpr uint32_t kArchitecture = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
constexpr uint32_t kArchitecture = AUDIT_ARCH_AARCH64;
#else
#error "The sandbox does not know this architecture."
#endif

constexpr rlim_t kMaxFileBytes = rlim_t{64} << 30;

// None of these takes a path, an address or another process.
constexpr auto kAllowedCalls =
    std::to_array<uint32_t>({SYS_brk,          SYS_clock_gettime, SYS_close,
                             SYS_exit,         SYS_exit_group,    SYS_fstat,
                             SYS_futex,        SYS_getpid,        SYS_getrandom,
                             SYS_gettid,       SYS_gettimeofday,  SYS_lseek,
                             SYS_madvise,      SYS_mmap,          SYS_mprotect,
                             SYS_mremap,       SYS_munmap,        SYS_pread64,
                             SYS_read,         SYS_rt_sigaction,  SYS_rt_sigprocmask,
                             SYS_rt_sigreturn, SYS_sysinfo,       SYS_write});

// Any other call fails, which a library takes for a file that it may not read.
std::vector<sock_filter> MakeFilter() {
  std::vector<sock_filter> filter = {
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, arch)),
      BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, kArchitecture, 1, 0),
      BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_KILL),
      BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr))};
  std::vector<uint32_t> allowed(kAllowedCalls.begin(), kAllowedCalls.end());
#ifdef ABSL_HAVE_ADDRESS_SANITIZER  // The sanitizers look for stacks, and probe memory with pipes.
  allowed.insert(allowed.end(), {SYS_sigaltstack, SYS_pipe2, SYS_fcntl});
#endif
  for (const uint32_t call : allowed) {
    filter.push_back(BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, call, 0, 1));
    filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW));
  }
  filter.push_back(BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES));
  return filter;
}

void Lower(int resource, rlim_t limit) {
  rlimit limits = {};
  getrlimit(resource, &limits);
  limits.rlim_cur = limits.rlim_max = std::min(limits.rlim_cur, limit);
  setrlimit(resource, &limits);
}

absl::Status SandboxUnavailable(int error_number) {
  return FailedPrecondition(
      "SANDBOX_UNAVAILABLE",
      absl::ErrnoToStatus(error_number,
                          "Such files are read only in a sandbox, which needs /proc and "
                          "a kernel with seccomp filters. Setting it up failed")
          .message());
}

}  // namespace

absl::Status EnterSandbox(absl::Span<const int> kept, [[maybe_unused]] uint64_t max_memory_bytes) {
  Lower(RLIMIT_CORE, 0);
  Lower(RLIMIT_FSIZE, kMaxFileBytes);
  std::signal(SIGXFSZ, SIG_IGN);
#ifndef ABSL_HAVE_ADDRESS_SANITIZER  // It has mapped terabytes already.
  Lower(RLIMIT_DATA, max_memory_bytes);
#endif
  std::vector<int> unwanted;
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc/self/fd", error)) {
    int descriptor = 0;
    if (absl::SimpleAtoi(entry.path().filename().native(), &descriptor) &&
        std::ranges::count(kept, descriptor) == 0) {
      unwanted.push_back(descriptor);
    }
  }
  if (error) return SandboxUnavailable(error.value());
  std::vector<sock_filter> filter = MakeFilter();
  const sock_fprog program = {static_cast<uint16_t>(filter.size()), filter.data()};
  if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
      prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program) != 0) {
    return SandboxUnavailable(errno);
  }
  for (const int descriptor : unwanted) close(descriptor);
  return absl::OkStatus();
}

}  // namespace misa
