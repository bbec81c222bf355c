#include "tests/services/ingestion/fixture.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"

#include "common/rpc/convert.h"
#include "tests/support/scratch_database.h"

namespace misa::ingestion {
namespace {

template <typename Request>
Request InStudy(std::string_view fields = "") {
  return Proto<Request>(absl::StrCat("study: 's' ", fields));
}

template <typename Request>
Request ForHours(int first_hour, int last_hour) {
  auto request = InStudy<Request>();
  *request.mutable_start_time() = rpc::ToProto(Hour(first_hour));
  *request.mutable_end_time() = rpc::ToProto(Hour(last_hour));
  return request;
}

}  // namespace

absl::Time Hour(int64_t hour) { return absl::FromUnixSeconds(1'577'836'800) + absl::Hours(hour); }

std::string HourText(int64_t hour) {
  return absl::FormatTime("%Y-%m-%d %H:%M:%S", Hour(hour), absl::UTCTimeZone());
}

Fix WalkFix(int hour) { return {Hour(hour), {50, 1 + hour / 1024.0}}; }

std::string Walk(std::string_view animal, int first, int end) {
  std::string rows;
  for (int hour = first; hour < end; ++hour) {
    absl::StrAppendFormat(&rows, "%s,50,%.10f,%s\n", HourText(hour), WalkFix(hour).place.longitude,
                          animal);
  }
  return rows;
}

std::optional<std::string> FakeStream::Read() {
  if (next_request_ == requests.size()) return std::nullopt;
  return requests[next_request_++];
}

absl::Status FakeStream::Write(std::string message) {
  responses.push_back(std::move(message));
  after_write();
  return absl::OkStatus();
}

IngestionTest::IngestionTest()
    : directory(Must(TemporaryDirectory::Create())), home(misa::testing::HomeIn(directory)) {
  Restart();
}

void IngestionTest::Restart() {
  service.reset();
  service = Must(IngestionService::Open(home));
}

absl::StatusOr<v1::ImportFilesResponse> IngestionTest::TryImport(
    const std::vector<std::string>& files, std::string_view settings, size_t piece_bytes) const {
  FakeStream stream;
  auto piece = Proto<v1::ImportFilesRequest>(settings);
  const auto send = [&] {
    stream.requests.push_back(std::exchange(piece, {}).SerializeAsString());
  };
  for (size_t file = 0; file < files.size(); ++file) {
    piece.set_file_name(absl::StrCat(file + 1, ".csv"));
    send();
    for (size_t start = 0; start < files[file].size(); start += piece_bytes) {
      piece.set_data(files[file].substr(start, piece_bytes));
      send();
    }
  }
  piece.set_finish(true);
  send();
  rpc::Reader<v1::ImportFilesRequest> reader(stream);
  return service->ImportFiles(call, reader);
}

v1::ImportFilesResponse IngestionTest::Import(std::string_view file) const {
  return Must(TryImport({std::string(file)}));
}

v1::ImportFilesResponse IngestionTest::ImportRows(std::string_view rows) const {
  return Import(absl::StrCat(kHeader, "\n", rows));
}

std::string IngestionTest::Refusal(std::string_view file) const {
  return std::string(TryImport({std::string(file)}).status().message());
}

v1::AppendFixesResponse IngestionTest::Append(std::string_view animal,
                                              const std::vector<Fix>& fixes) const {
  auto request = InStudy<v1::AppendFixesRequest>();
  request.set_animal(animal);
  for (const Fix& fix : fixes) *request.add_fixes() = rpc::ToProto(fix);
  return Must(service->AppendFixes(call, request));
}

int64_t IngestionTest::Hide(std::string_view animal, int first_hour, int last_hour) const {
  auto request = ForHours<v1::HideFixesRequest>(first_hour, last_hour);
  request.set_animal(animal);
  return Must(service->HideFixes(call, request)).hidden_count();
}

int64_t IngestionTest::Restore(std::string_view animal, int first_hour, int last_hour) const {
  auto request = ForHours<v1::RestoreFixesRequest>(first_hour, last_hour);
  request.set_animal(animal);
  return Must(service->RestoreFixes(call, request)).restored_count();
}

void IngestionTest::Trim(std::string_view deployment, int first_hour, int last_hour) const {
  auto request = ForHours<v1::TrimDeploymentRequest>(first_hour, last_hour);
  request.set_deployment(deployment);
  Must(service->TrimDeployment(call, request));
}

absl::Status IngestionTest::UpdateStudy(std::string_view fields) const {
  return service->UpdateStudy(call, InStudy<v1::UpdateStudyRequest>(fields)).status();
}

absl::Status IngestionTest::UpdateAnimal(std::string_view fields) const {
  return service->UpdateAnimal(call, InStudy<v1::UpdateAnimalRequest>(fields)).status();
}

std::map<std::string, std::vector<Fix>> IngestionTest::Tracks(std::string_view fields) const {
  FakeStream stream;
  rpc::Writer<v1::ReadTracksResponse> writer(stream);
  Must(service->ReadTracks(call, Proto<v1::ReadTracksRequest>(fields), writer));
  std::map<std::string, std::vector<Fix>> tracks;
  std::vector<Fix>* fixes = nullptr;
  for (const std::string& bytes : stream.responses) {
    v1::ReadTracksResponse message;
    Must(rpc::Parse(bytes, message));
    if (message.has_animal()) fixes = &tracks[message.animal().id()];
    for (int i = 0; i < message.unix_times_ms_size(); ++i) {
      fixes->push_back({absl::FromUnixMillis(message.unix_times_ms(i)),
                        {message.latitudes(i), message.longitudes(i)},
                        message.errors_m(i)});
    }
  }
  return tracks;
}

std::vector<int> IngestionTest::Hours(const std::string& animal, std::string_view fields) const {
  auto tracks = Tracks(fields);
  std::vector<int> hours;
  for (const Fix& fix : tracks[animal]) hours.push_back((fix.time - Hour(0)) / absl::Hours(1));
  return hours;
}

std::string IngestionTest::Export() const {
  FakeStream stream;
  rpc::Writer<v1::ExportFixesResponse> writer(stream);
  Must(service->exports().Fixes(call, InStudy<v1::ExportFixesRequest>(), writer));
  std::string csv;
  for (const std::string& bytes : stream.responses) {
    v1::ExportFixesResponse piece;
    Must(rpc::Parse(bytes, piece));
    csv += piece.data();
  }
  return csv;
}

v1::Study IngestionTest::Study() const {
  return Must(service->GetStudy(call, InStudy<v1::GetStudyRequest>())).study();
}

std::vector<v1::Animal> IngestionTest::Animals() const {
  const auto response = Must(service->ListAnimals(call, InStudy<v1::ListAnimalsRequest>()));
  return {response.animals().begin(), response.animals().end()};
}

std::vector<v1::SetAsideRow> IngestionTest::SetAside(std::string_view fields) const {
  std::vector<v1::SetAsideRow> rows;
  auto request = InStudy<v1::ListSetAsideRowsRequest>(fields);
  do {
    const auto page = Must(service->ListSetAsideRows(call, request));
    rows.insert(rows.end(), page.rows().begin(), page.rows().end());
    request.set_page_token(page.next_page_token());
  } while (!request.page_token().empty());
  return rows;
}

}  // namespace misa::ingestion
