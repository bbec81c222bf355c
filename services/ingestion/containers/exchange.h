// What the service and its converter say to each other.
//
// The converter's standard input is a file: the uploaded files end to end, an Order, and the
// order's size in eight bytes. Its standard output is a stream of records, one for each call of a
// Receiver, and then one with the outcome.

#ifndef MISA_SERVICES_INGESTION_CONTAINERS_EXCHANGE_H_
#define MISA_SERVICES_INGESTION_CONTAINERS_EXCHANGE_H_

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "common/base/status.h"
#include "services/ingestion/containers/kinds.h"
#include "services/ingestion/containers/receiver.h"
#include "services/ingestion/rows/bytes.h"

namespace misa::ingestion {

struct Order {
  struct File {
    std::string name;  // Never part of a path.
    FileKind kind = FileKind::kText;
    uint64_t size = 0;
  };

  std::vector<File> files;
  int64_t max_unpacked_bytes = 0;
};

// Gives what follows the files.
std::string EncodeOrder(const Order& order);
// Takes the whole input.
absl::StatusOr<Order> DecodeOrder(std::string_view input);

// The converter's end. It reads cells that are not UTF-8 as Latin-1, drops NULs, and refuses
// overlong rows.
class RecordWriter final : public Receiver {
 public:
  using Sink = std::function<absl::Status(std::string_view)>;

  explicit RecordWriter(Sink sink) : sink_(std::move(sink)) {}

  // Says which file is to blame if the converter dies now.
  absl::Status Announce(std::string_view name);

  absl::Status StartFile(std::string_view name) override;
  absl::Status Add(std::string_view bytes) override;
  absl::Status StartTable(const TableSource& table) override;
  absl::Status AddRow(TextRow cells) override;
  absl::Status Skip(std::string_view name, std::string_view cause) override;
  absl::Status Note(std::string_view sentence) override;

  absl::Status Finish(const absl::Status& outcome);

 private:
  absl::Status Write(char type, absl::Span<const std::string_view> fields);
  absl::Status Flush();

  const Sink sink_;
  std::string table_name_;
  ByteWriter record_;
  ByteWriter pending_;
};

// The service's end. A file may have taken the converter over, so this is safe on any bytes, and
// all that it passes on, but for a file's bytes, is UTF-8.
class RecordReader {
 public:
  explicit RecordReader(Receiver& receiver) : receiver_(receiver) {}

  // Takes pieces of any size. Fails with the receiver's error or the converter's.
  absl::Status Add(std::string_view bytes);

  // Whether the converter has said that it read everything.
  bool finished() const { return finished_; }
  const std::string& announced_file() const { return announced_file_; }

 private:
  absl::Status Deliver(std::string_view record);

  Receiver& receiver_;
  std::string pending_;
  std::vector<std::string_view> fields_;
  std::string announced_file_;
  bool finished_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_CONTAINERS_EXCHANGE_H_
