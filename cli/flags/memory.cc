// The commands of the memory service.

#include "cli/commands/memory.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_join.h"

#include "cli/commands/tools.h"
#include "cli/flags/command_line.h"

namespace misa::cli {
namespace {

void AddSimilar(CommandLine& cli) {
  auto& flags = cli.Keep<SimilarFlags>();
  App* similar = cli.WithView(cli.InStudy(cli.root(), "similar",
                                          "Find the earlier journeys most like an animal's",
                                          [&](const Session& s) { return FindSimilar(s, flags); }));
  WithAnimal(flags.animal, similar);
  similar->add_option("--on", flags.on,
                      "Its last journey begun by this date (default: its latest)");
  similar->add_option("--before", flags.before, "Only journeys that ended before this date");
  similar->add_flag("--include-later", flags.include_later, "Also journeys that began after it");
  similar->add_flag("--own", flags.own, "Only the animal's own journeys");
  similar->add_flag("--others", flags.others, "Only other animals' journeys")->excludes("--own");
  similar->add_option("--count", flags.count, "How many to show")
      ->capture_default_str()
      ->check(CLI::Range(1, 100));
  similar->add_flag("--geojson", flags.geojson, "Print their paths as GeoJSON")->excludes("--json");
}

using MemoryAction = absl::Status (*)(const Session&, const MemoryFlags&);

App* AddMemoryCommand(CommandLine& cli, App* group, const std::string& name,
                      const std::string& help, MemoryFlags& flags, MemoryAction action) {
  App* command = cli.InStudy(group, name, help,
                             [&flags, action](const Session& s) { return action(s, flags); });
  command->add_option("--collection", flags.collection, "The collection (default: default)")
      ->check(CheckText);
  command->add_option("--animal", flags.animal, "About this animal")->check(CheckText);
  command->add_option("--label", flags.labels, "With this NAME=VALUE; may be repeated")
      ->allow_extra_args(false)
      ->check(CheckText);
  command->add_option("--from", flags.from, "About a period from this date");
  command->add_option("--to", flags.to, "About a period up to this date");
  command->add_option("--place", flags.place, "About LATITUDE,LONGITUDE,RADIUS_KM");
  return command;
}

App* WithKeyAndVector(MemoryFlags& flags, App* command) {
  command->add_option("--key", flags.key, "The exact key")->check(CheckText);
  command->add_option("--vector", flags.vector, "Numbers with commas between them")
      ->delimiter(',')
      ->allow_extra_args(false);
  return command;
}

void AddMemoryGroup(CommandLine& cli) {
  auto& flags = cli.Keep<MemoryFlags>();
  App* group = cli.InStudy(cli.root(), "memory", "List collections, or store and recall memories",
                           ListCollections);
  const auto add = [&](const std::string& name, const std::string& help, MemoryAction action) {
    return AddMemoryCommand(cli, group, name, help, flags, action);
  };
  App* store = WithKeyAndVector(flags, add("store", "Store one memory, or a file", StoreMemories));
  store->add_option("--content", flags.content, "Its text")->check(CheckText);
  store->add_option("--known", flags.known, "Since when it was known (default: now)");
  store->add_flag("--publish", flags.publish, "Show it, whole, in the public view");
  CLI::Option* file = store->add_option("FILE", flags.file, "A line of JSON for each memory, or -");
  for (const char* flag : {"--key", "--vector", "--content", "--known", "--publish", "--animal",
                           "--label", "--from", "--to", "--place"}) {
    file->excludes(flag);
  }

  App* recall = WithKeyAndVector(flags, add("recall", "Recall by key or vector", RecallMemories));
  recall->add_option("--count", flags.count, "How many to show")
      ->capture_default_str()
      ->check(CLI::Range(1, 500));
  App* forget = WithKeyAndVector(flags, add("forget", "Delete memories", ForgetMemories));
  forget->add_flag("--all", flags.all, "All that match the other flags");
  forget->add_flag("--yes", flags.yes, "Do not ask");
  for (App* command : {recall, forget}) {
    command->add_option("--min-similarity", flags.min_similarity, "The least cosine with --vector")
        ->needs("--vector");
  }
  for (App* command : {group, recall, add("list", "List memories by key", ListMemories)}) {
    cli.WithView(command);
  }
}

struct MemoryToolFlags {
  uint64_t seed = 0;
  int vector_count = 50'000;
  int memory_count = 1'000'000;
  int dimension_count = 384;
  std::vector<int> batch_sizes;
  bool verify_only = false;
};

void AddMemoryEvaluation(CommandLine& cli, MemoryToolFlags& flags) {
  App* evaluate =
      cli.Client(cli.root()->get_subcommand("evaluate"), "memory",
                 "Compare recall by fingerprints with exact search", [&](const Session& s) {
                   return RunWithScratchStore({"evaluate", "--study=" + s.flags.study,
                                               absl::StrCat("--vectors=", flags.vector_count),
                                               absl::StrCat("--seed=", flags.seed)},
                                              s.flags.json);
                 });
  evaluate->add_option("--study", cli.shared().study, "The study (default: all)")->check(CheckText);
  evaluate
      ->add_option("--vectors", flags.vector_count, "How many to store, if the tracks give them")
      ->capture_default_str()
      ->check(CLI::Range(500, 1'000'000));
  evaluate->add_option("--seed", flags.seed, "The same data and seed give the same scores");
}

void AddMemoryBenchmarks(CommandLine& cli, MemoryToolFlags& flags) {
  App* group = cli.root()->get_subcommand("bench");
  App* memory = cli.Command(group, "memory", "Time the automaton on each back end", [&] {
    return RunTool("memory",
                   {"bench", "--batch_sizes=" + absl::StrJoin(flags.batch_sizes, ","),
                    flags.verify_only ? "--verify_only" : "--noverify_only"},
                   cli.shared().json);
  });
  memory->add_option("--batch-sizes", flags.batch_sizes, "How many frames at once")
      ->delimiter(',')
      ->default_str("1,10,100,500,1000");
  memory->add_flag("--verify-only", flags.verify_only, "Only check that the back ends agree");

  App* recall = cli.Command(group, "recall", "Time recall among many random memories", [&] {
    return RunWithScratchStore(
        {"bench-recall", absl::StrCat("--memories=", flags.memory_count),
         absl::StrCat("--dimensions=", flags.dimension_count), absl::StrCat("--seed=", flags.seed)},
        cli.shared().json);
  });
  recall->add_option("--memories", flags.memory_count, "How many to store, in a temporary file")
      ->capture_default_str()
      ->check(CLI::Range(1000, 50'000'000));
  recall->add_option("--dimensions", flags.dimension_count, "How many numbers a vector has")
      ->capture_default_str()
      ->check(CLI::Range(2, 4096));
  recall->add_option("--seed", flags.seed, "The same seed gives the same memories");
  for (App* bench : {memory, recall}) bench->add_flag("--json", cli.shared().json, "Print JSON");
}

}  // namespace

void AddMemoryCommands(CommandLine& cli) {
  AddSimilar(cli);
  AddMemoryGroup(cli);
  auto& flags = cli.Keep<MemoryToolFlags>();
  AddMemoryEvaluation(cli, flags);
  AddMemoryBenchmarks(cli, flags);
}

}  // namespace misa::cli
