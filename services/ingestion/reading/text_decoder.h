#ifndef MISA_SERVICES_INGESTION_READING_TEXT_DECODER_H_
#define MISA_SERVICES_INGESTION_READING_TEXT_DECODER_H_

#include <memory>
#include <string>
#include <string_view>

#include "common/base/status.h"

namespace misa::ingestion {

// Fails with INVALID_ENCODING unless iconv knows the name.
absl::Status CheckEncodingName(const std::string& name);

// Turns the pieces of a text into UTF-8 with no NUL.
//
// The first bytes tell UTF-16 and UTF-32. Other text is UTF-8, unless its first byte beyond ASCII
// cannot be: it is then in the encoding that was given, or else in Windows-1252, which includes
// Latin-1. So a text never changes its encoding halfway, as one that was joined from two would.
class TextDecoder {
 public:
  // `given_encoding` is empty, or has passed CheckEncodingName().
  explicit TextDecoder(std::string given_encoding);
  ~TextDecoder();

  // Appends whole characters to `text`, and holds back the rest. On an error, whose message is a
  // cause, `text` ends where the bad bytes start.
  absl::Status Add(std::string_view bytes, std::string& text);
  absl::Status Finish(std::string& text);

  // Empty for UTF-8.
  const std::string& encoding() const { return encoding_; }

 private:
  class Converter;

  absl::Status DecodePending(bool at_end, std::string& text);
  // Leaves an incomplete last character in `pending_`.
  absl::Status Decode(std::string_view bytes, bool at_end, std::string& text);
  void Start();
  void ConvertFrom(std::string encoding);
  // Takes what it can from the front of `bytes`. False if the rest is bad, and not just incomplete.
  bool TakeUtf8(std::string_view& bytes, bool at_end, std::string& text);

  const std::string given_encoding_;
  std::string encoding_;
  std::unique_ptr<Converter> converter_;  // Null for UTF-8.
  std::string pending_;
  bool started_ = false;
  bool is_surely_utf8_ = false;
};

}  // namespace misa::ingestion

#endif  // MISA_SERVICES_INGESTION_READING_TEXT_DECODER_H_
