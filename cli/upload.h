#ifndef MISA_CLI_UPLOAD_H_
#define MISA_CLI_UPLOAD_H_

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/strings/str_cat.h"

#include "common/base/status.h"
#include "common/base/text.h"
#include "common/console/format.h"
#include "common/console/progress_bar.h"
#include "common/rpc/stream.h"

namespace misa::cli {

inline absl::Status UnreadableFile(int error_number, const std::string& path) {
  return InvalidArgument("UNREADABLE_FILE",
                         absl::ErrnoToStatus(error_number, "Cannot read " + path).message());
}

struct NamedFile {
  std::string path;  // "-" is standard input.
  std::string name;  // What the server calls it.
};

inline NamedFile NamedAfterPath(const std::string& path) {
  return {path, path == "-" ? "standard input" : std::filesystem::path(path).filename().native()};
}

// Sends files as one upload, and shows how much of it has gone. A Piece has `file_name`, `data` and
// `finish`.
template <typename Piece>
class Uploader {
 public:
  Uploader(rpc::Writer<Piece>& writer, Piece settings, console::ProgressBar& bar)
      : writer_(writer), piece_(std::move(settings)), bar_(bar) {}

  absl::Status SendAll(const std::vector<std::string>& paths) {
    std::vector<NamedFile> files(paths.size());
    std::ranges::transform(paths, files.begin(), NamedAfterPath);
    return SendAll(files);
  }

  absl::Status SendAll(const std::vector<NamedFile>& files) {
    for (const auto& [path, name] : files) {
      std::error_code unknown;  // A pipe has no size.
      const uintmax_t size = std::filesystem::file_size(path, unknown);
      if (!unknown) total_bytes_ += size;
    }
    for (const auto& [path, name] : files) ABSL_RETURN_IF_ERROR(Send(path, name));
    piece_.set_finish(true);
    bar_.Update(1, "storing");
    return writer_.Write(piece_);
  }

 private:
  static constexpr size_t kPieceBytes = 1 << 20;

  struct Close {
    void operator()(FILE* file) const { std::fclose(file); }
  };

  absl::Status Send(const std::string& path, const std::string& name) {
    const std::unique_ptr<FILE, Close> file(path == "-" ? fdopen(dup(STDIN_FILENO), "rb")
                                                        : std::fopen(path.c_str(), "rb"));
    if (file == nullptr) return UnreadableFile(errno, path);
    piece_.set_file_name(ToValidUtf8(name));
    do {
      std::string& data = *piece_.mutable_data();
      data.resize(kPieceBytes);
      data.resize(std::fread(data.data(), 1, data.size(), file.get()));
      if (std::ferror(file.get()) != 0) return UnreadableFile(errno, path);
      sent_bytes_ += data.size();
      ABSL_RETURN_IF_ERROR(writer_.Write(piece_));
      piece_.Clear();
      bar_.Update(sent_bytes_ <= total_bytes_ ? sent_bytes_ / (total_bytes_ + 1.0) : 0,
                  absl::StrCat(console::Count(sent_bytes_ / 1'000'000), " MB sent"));
    } while (std::feof(file.get()) == 0);
    return absl::OkStatus();
  }

  rpc::Writer<Piece>& writer_;
  Piece piece_;
  console::ProgressBar& bar_;
  int64_t total_bytes_ = 0;
  int64_t sent_bytes_ = 0;
};

}  // namespace misa::cli

#endif  // MISA_CLI_UPLOAD_H_
