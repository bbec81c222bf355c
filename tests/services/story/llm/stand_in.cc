#include "tests/services/story/llm/stand_in.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>

#include "absl/log/absl_check.h"
#include "absl/strings/str_cat.h"
#include "absl/time/clock.h"

namespace misa::testing {

std::string HttpAnswer(int code, const std::string& body, const std::string& headers) {
  return absl::StrCat("HTTP/1.1 ", code, " Status\r\nContent-Length: ", body.size(), "\r\n",
                      headers, "\r\n", body);
}

StandInServer::StandInServer(std::function<std::string(const Request&)> answer)
    : answer_(std::move(answer)), listener_(socket(AF_INET, SOCK_STREAM, 0)) {
  sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  socklen_t size = sizeof address;
  ABSL_CHECK(bind(listener_, reinterpret_cast<sockaddr*>(&address), size) == 0);
  ABSL_CHECK(getsockname(listener_, reinterpret_cast<sockaddr*>(&address), &size) == 0);
  ABSL_CHECK(listen(listener_, 16) == 0);
  url_ = absl::StrCat("http://127.0.0.1:", ntohs(address.sin_port));
  thread_ = std::jthread([this] {
    for (int connection = 0; (connection = accept(listener_, nullptr, nullptr)) >= 0;) {
      Serve(connection);
      close(connection);
    }
  });
}

StandInServer::StandInServer(std::vector<std::string> answers)
    : StandInServer([answers = std::move(answers), next = size_t{0}](const Request&) mutable {
        return answers[std::min(next++, answers.size() - 1)];
      }) {}

StandInServer::~StandInServer() {
  shutdown(listener_, SHUT_RDWR);
  thread_.join();
  close(listener_);
}

std::vector<StandInServer::Request> StandInServer::requests() const {
  const absl::MutexLock lock(mutex_);
  return requests_;
}

void StandInServer::Serve(int connection) {
  std::string text;
  const auto receive = [&] {
    std::array<char, 65536> buffer{};
    const ssize_t count = recv(connection, buffer.data(), buffer.size(), 0);
    if (count > 0) text.append(buffer.data(), count);
    return count > 0;
  };
  Request request;
  while (!request.body.is_object()) {
    if (!receive()) return;
    const size_t gap = std::min(text.find("\r\n\r\n"), text.size());
    request = {text.substr(0, gap + 2),
               nlohmann::ordered_json::parse(text.substr(gap), nullptr, false), absl::Now()};
  }
  {
    const absl::MutexLock lock(mutex_);
    requests_.push_back(request);
  }
  const std::string answer = answer_(request);
  if (answer == kHang) {
    receive();
  } else {
    send(connection, answer.data(), answer.size(), MSG_NOSIGNAL);
  }
}

}  // namespace misa::testing
