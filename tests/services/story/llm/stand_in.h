#ifndef MISA_TESTS_SERVICES_STORY_LLM_STAND_IN_H_
#define MISA_TESTS_SERVICES_STORY_LLM_STAND_IN_H_

#include <functional>
#include <string>
#include <thread>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "absl/time/time.h"
#include "nlohmann/json.hpp"

namespace misa::testing {

// A whole HTTP reply. Each of `headers` ends in "\r\n".
std::string HttpAnswer(int code, const std::string& body, const std::string& headers = "");

// A model's server on loopback that sends what a test tells it to, byte for byte.
class StandInServer {
 public:
  struct Request {
    std::string head;
    nlohmann::ordered_json body;
    absl::Time time;
  };

  // Makes it answer nothing, until the client hangs up.
  static constexpr char kHang[] = "hang";

  explicit StandInServer(std::function<std::string(const Request&)> answer);

  // Gives these in turn, and then the last one again and again.
  explicit StandInServer(std::vector<std::string> answers);

  ~StandInServer();

  const std::string& url() const { return url_; }
  std::vector<Request> requests() const;

 private:
  void Serve(int connection);

  const std::function<std::string(const Request&)> answer_;
  const int listener_;
  std::string url_;
  mutable absl::Mutex mutex_;
  std::vector<Request> requests_ ABSL_GUARDED_BY(mutex_);
  std::jthread thread_;
};

}  // namespace misa::testing

#endif  // MISA_TESTS_SERVICES_STORY_LLM_STAND_IN_H_
