#include "services/ingestion/backlog.h"

namespace misa::ingestion {
namespace {

constexpr size_t kBacklogBytesInMemory = 4 << 20;

absl::Status NoRoomForBacklog() {
  return Error(absl::StatusCode::kResourceExhausted, "DISK_FULL",
               "A large download needs as much room in the data directory. Free some space, or ask "
               "for less.");
}

}  // namespace

absl::Status Backlog::Write(std::string message) {
  byte_count_ += message.size();
  if (byte_count_ <= kBacklogBytesInMemory) {
    first_messages_.push_back(std::move(message));
    return absl::OkStatus();
  }
  if (!directory_) {
    ABSL_RETURN_IF_ERROR(MakePrivateDirectory(scratch_));
    ABSL_ASSIGN_OR_RETURN(TemporaryDirectory directory, TemporaryDirectory::Create(scratch_));
    file_.open(directory.path() / "backlog",
               std::ios::in | std::ios::out | std::ios::trunc | std::ios::binary);
    directory_.emplace(std::move(directory));
  }
  sizes_in_file_.push_back(message.size());
  return file_.write(message.data(), std::ssize(message)).flush() ? absl::OkStatus()
                                                                  : NoRoomForBacklog();
}

absl::Status Backlog::Drain(absl::FunctionRef<absl::Status(std::string_view)> send) {
  for (std::string& message : first_messages_) {
    ABSL_RETURN_IF_ERROR(send(std::exchange(message, {})));
  }
  file_.seekg(0);
  std::string message;
  for (const size_t size : sizes_in_file_) {
    message.resize(size);
    if (!file_.read(message.data(), std::ssize(message))) {
      return absl::InternalError("A download's file in the data directory cannot be read back.");
    }
    ABSL_RETURN_IF_ERROR(send(message));
  }
  return absl::OkStatus();
}

}  // namespace misa::ingestion
