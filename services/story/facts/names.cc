#include "services/story/facts/names.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace misa::story {
namespace {

struct Species {
  std::string_view taxon;
  std::string_view english;
};

// A taxon that studies use for animals of different English names is left out: Cervus elaphus may
// be a red deer or an elk, and Canis lupus a wolf or a dog.
constexpr auto kSpecies = std::to_array<Species>({
    {"Acinonyx jubatus", "cheetah"},
    {"Alces alces", "moose"},
    {"Anas acuta", "northern pintail"},
    {"Anas platyrhynchos", "mallard"},
    {"Anser albifrons", "greater white-fronted goose"},
    {"Anser anser", "greylag goose"},
    {"Anser brachyrhynchus", "pink-footed goose"},
    {"Anser caerulescens", "snow goose"},
    {"Anser fabalis", "bean goose"},
    {"Anser indicus", "bar-headed goose"},
    {"Antilocapra americana", "pronghorn"},
    {"Apus apus", "common swift"},
    {"Aquila chrysaetos", "golden eagle"},
    {"Aquila nipalensis", "steppe eagle"},
    {"Ardea alba", "great egret"},
    {"Balaenoptera musculus", "blue whale"},
    {"Balaenoptera physalus", "fin whale"},
    {"Bison bison", "American bison"},
    {"Branta bernicla", "brent goose"},
    {"Branta canadensis", "Canada goose"},
    {"Branta leucopsis", "barnacle goose"},
    {"Bubo scandiacus", "snowy owl"},
    {"Buteo buteo", "common buzzard"},
    {"Buteo lagopus", "rough-legged buzzard"},
    {"Buteo swainsoni", "Swainson's hawk"},
    {"Calidris canutus", "red knot"},
    {"Calonectris diomedea", "Scopoli's shearwater"},
    {"Canis latrans", "coyote"},
    {"Capreolus capreolus", "roe deer"},
    {"Carcharodon carcharias", "great white shark"},
    {"Caretta caretta", "loggerhead turtle"},
    {"Cathartes aura", "turkey vulture"},
    {"Cervus canadensis", "elk"},
    {"Chelonia mydas", "green turtle"},
    {"Ciconia ciconia", "white stork"},
    {"Ciconia nigra", "black stork"},
    {"Circus aeruginosus", "western marsh harrier"},
    {"Circus pygargus", "Montagu's harrier"},
    {"Clanga pomarina", "lesser spotted eagle"},
    {"Connochaetes taurinus", "wildebeest"},
    {"Coragyps atratus", "black vulture"},
    {"Cuculus canorus", "common cuckoo"},
    {"Cygnus columbianus", "tundra swan"},
    {"Cygnus cygnus", "whooper swan"},
    {"Dermochelys coriacea", "leatherback turtle"},
    {"Diomedea exulans", "wandering albatross"},
    {"Eidolon helvum", "straw-coloured fruit bat"},
    {"Equus quagga", "plains zebra"},
    {"Falco eleonorae", "Eleonora's falcon"},
    {"Falco naumanni", "lesser kestrel"},
    {"Falco peregrinus", "peregrine falcon"},
    {"Gallinago gallinago", "common snipe"},
    {"Geronticus eremita", "northern bald ibis"},
    {"Grus grus", "common crane"},
    {"Gyps fulvus", "griffon vulture"},
    {"Haematopus ostralegus", "Eurasian oystercatcher"},
    {"Haliaeetus albicilla", "white-tailed eagle"},
    {"Haliaeetus leucocephalus", "bald eagle"},
    {"Larus argentatus", "herring gull"},
    {"Larus fuscus", "lesser black-backed gull"},
    {"Limosa lapponica", "bar-tailed godwit"},
    {"Limosa limosa", "black-tailed godwit"},
    {"Loxodonta africana", "African elephant"},
    {"Lynx lynx", "Eurasian lynx"},
    {"Megaptera novaeangliae", "humpback whale"},
    {"Milvus migrans", "black kite"},
    {"Milvus milvus", "red kite"},
    {"Mirounga angustirostris", "northern elephant seal"},
    {"Mirounga leonina", "southern elephant seal"},
    {"Morus bassanus", "northern gannet"},
    {"Neophron percnopterus", "Egyptian vulture"},
    {"Numenius arquata", "Eurasian curlew"},
    {"Numenius phaeopus", "whimbrel"},
    {"Odocoileus hemionus", "mule deer"},
    {"Odocoileus virginianus", "white-tailed deer"},
    {"Pandion haliaetus", "osprey"},
    {"Panthera leo", "lion"},
    {"Panthera onca", "jaguar"},
    {"Pernis apivorus", "European honey buzzard"},
    {"Phoebastria irrorata", "waved albatross"},
    {"Platalea leucorodia", "Eurasian spoonbill"},
    {"Puma concolor", "puma"},
    {"Rangifer tarandus", "caribou"},
    {"Rhincodon typus", "whale shark"},
    {"Sterna paradisaea", "Arctic tern"},
    {"Streptopelia turtur", "European turtle dove"},
    {"Sus scrofa", "wild boar"},
    {"Syncerus caffer", "African buffalo"},
    {"Ursus americanus", "American black bear"},
    {"Ursus arctos", "brown bear"},
    {"Ursus maritimus", "polar bear"},
    {"Vulpes lagopus", "Arctic fox"},
    {"Vulpes vulpes", "red fox"},
});

}  // namespace

std::string StoryName(std::string_view animal_id, std::string_view taxon) {
  std::string_view name = animal_id.substr(0, std::min(animal_id.find(" /"), animal_id.find(" (")));
  name = name.substr(0, name.find_last_not_of(" +") + 1);
  const bool is_a_name = name.size() > 1 && std::ranges::none_of(name, absl::ascii_isdigit);
  std::string line(is_a_name ? name : animal_id);
  std::ranges::replace_if(line, absl::ascii_iscntrl, ' ');
  absl::RemoveExtraAsciiWhitespace(&line);
  if (line.empty() || !absl::ascii_isdigit(line.front())) return line;
  const std::string_view english = EnglishName(taxon);
  std::string kind(english.empty() ? "animal" : english.substr(english.rfind(' ') + 1));
  kind.front() = absl::ascii_toupper(kind.front());
  return kind + " " + line;
}

std::string_view EnglishName(std::string_view taxon) {
  const std::string_view species = taxon.substr(0, taxon.find(' ', taxon.find(' ') + 1));
  const auto* found = std::ranges::find_if(
      kSpecies, [&](const Species& known) { return absl::EqualsIgnoreCase(known.taxon, species); });
  return found == kSpecies.end() ? "" : found->english;
}

}  // namespace misa::story
