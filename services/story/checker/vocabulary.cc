// The checker's word lists. lexicon.h gives their form.

#include <array>

#include "services/story/checker/lexicon.h"

namespace misa::story::checker {
namespace {

// NOLINTBEGIN(bugprone-suspicious-missing-comma): a list goes on over several lines.
constexpr auto kGrammarWords = std::to_array<std::string_view>({
    ". , ; : ! ? ( ) \" “ ” ' ‘ – — … 's 'd 're 've",
    "a an the this that these those it its itself they their them we our us you your i my me who "
    "whose which what where how there here one ones some any each every both either all such "
    "other others another own same something sometime sometimes somewhere anywhere anything "
    "everywhere everything whatever wherever whom",
    "am is are was were be been being has have had having do does did done doing can didn doesn "
    "don hasn hadn haven isn wasn weren couldn get got let",
    "and or but yet then also too as if than though although however whereas once",
    "of in on at by for with from to into onto toward towards through throughout via across over "
    "under above below along alongside around about between among near beside past up down out off "
    "away within inside outside beyond upon until till since after before per apart behind ahead",
    "very quite just only even really still now already ever more much many well rather almost "
    "nearly roughly approximately exactly finally eventually next later "
    "afterwards afterward soon earlier thus_far so_far so_long so_much so_many close_to next_to "
    "a_while at_last in_the_end the_rest_of not_far_from not_far "
    "no_less_than no_fewer_than not_only not_just along_the_way on_the_way on_its_way en_route "
    "of_course by_way_of among_the_countries among_the_places as_well in_fact indeed instead else "
    "enough quite_a fully largely partly "
    "chiefly generally normally entirely simply merely barely hardly seldom rarely thereafter "
    "initially ultimately meantime besides moreover furthermore plus amid against beneath round "
    "again less like_that yes now_and_then",
});

constexpr auto kPlainWords = std::to_array<std::string_view>({
    "=travel cover move go went gone head migrate carry_on continue press_on push_on roam wander "
    "clock log venture proceed progress journeyed journeying stray shift relocate advance "
    "make_its_way made_its_way on_the_move ran_through run_through ran_across run_across ran_from "
    "run_from ran_to run_to ran_over run_over ran_along ran_past",
    "=journey trip trek voyage migration route way path course adventure odyssey expedition "
    "passage tour leg outing excursion foray sortie itinerary trajectory",
    "=begin began begun start kick_off hit_the_road get_under_way "
    "got_under_way",
    "=leave set_off set_out embark left depart departure take_off took_off say_goodbye_to "
    "said_goodbye_to "
    "wave_goodbye_to bid_farewell_to bade_farewell_to",
    "=arrive arrival reach landed landing get_to got_to make_it_to made_it_to touch_down",
    "=end finish complete conclude destination goal came_to_an_end come_to_an_end",
    "=break_off broke_off record_stops record_ends trail_stops trail_ends track_stops track_ends",
    "=first_seen first_recorded first_tracked first_spotted first_located first_appeared "
    "first_appears first_meet first_met first_see first_hear first_found first_detected "
    "first_observed first_position "
    "first_fix first_signal first_record first_sighting first_news",
    "=last_seen last_recorded last_tracked last_spotted last_located last_heard last_hear last_see "
    "last_meet last_found "
    "last_detected last_observed last_reported last_known last_position last_location last_fix "
    "last_signal last_record last_sighting last_news last_word latest_position latest_fix "
    "latest_news final_position final_fix final_signal most_recent most_recently",
    "=take took taken lasted lasting lasts span made_it_in make_it_in",
    "=during when while whilst meanwhile coincide same_time same_period same_days same_week "
    "overlap "
    "at_the_time at_that_time around_the_time around_that_time same_place_and_time",
    "=total in_all in_total all_told altogether overall add_up combined together sum cumulative "
    "accumulate clock_up rack_up notch_up pile_up day_by_day little_by_little step_by_step "
    "bit_by_bit over_time lifetime",
    "=position fix location whereabouts",
    "=middle centre center centred centered heart core",
    "=live life dwell reside inhabit settle settle_down remain",
    "=note notes report record according account document describe mention say said tell told "
    "write wrote written source diary",
    "=average averaging typical typically usual usually mean most_days every_day each_day",
    "news recorded recording animal creature traveller traveler migrant wanderer voyager "
    "adventurer "
    "explorer friend hero "
    "individual species name call known know knew meet met introduce story tale chapter picture "
    "imagine think look see saw seen show shown reveal find_out learn watch spot found locate "
    "place site area region point stretch part section stage step distance "
    "length whole entire full time period date day week month year kilometre kilometer pace "
    "speed rate direction map line ground land country town city village world data study "
    "scientist researcher team people science movement signal model figure number "
    "information detail result measure estimate count add amount come came bring brought make "
    "made give gave given keep kept put turn lie lay stand stood become became manage "
    "achieve include involve use pass send sent receive hear heard carry wear wore appear seem "
    "happen occur mark set open close range vary lead cross crossing explore visit discover "
    "undertake undertook undertaken pick choose chose enjoy need want "
    "waters vicinity neighbourhood neighborhood surroundings outskirts countryside landscape scene "
    "setting "
    "territory terrain zone corner edge side base hub radius gain bridge link connect separate "
    "join interrupt resume repeat feature comprise consist contain hold held yield provide deliver "
    "supply collect gather observe detect sight sighting glimpse trace check compare "
    "equal rank rate score list prove represent correspond extend spread lay traverse skirt "
    "navigate tackle face enter approach turn_up show_up pop_up end_up wind_up try guess wonder "
    "ask answer question consider remember hour moment occasion episode event start_line "
    "finish_line kind sort type thing fact case example experience performance accomplishment "
    "accomplish progress share percent majority mile mileage duration interval estimate value "
    "dataset analysis observation research work person anyone everyone",
    "long far farther further big great huge vast large little small short fine new real true "
    "amazing incredible remarkable impressive extraordinary astonishing epic wonderful fascinating "
    "exciting grand mighty special notable busy steady steadily onward onwards forward nearby "
    "distant lot plenty bit mere single last final latest recent recently current currently "
    "main mainly mostly most often several few various wow hello remarkably amazingly impressively "
    "incredibly truly successfully specifically notably additionally subsequently "
    "like right feat effort achievement highlight possible bold daring intrepid lively restless "
    "active ambitious considerable substantial significant sizeable massive enormous immense "
    "tremendous staggering stunning breathtaking spectacular magnificent splendid lengthy extended "
    "prolonged brief modest compact tiny wide broad open familiar particular entire overall "
    "approximate exact precise rough initial previous subsequent successive ready able proper "
    "clear simple easy interesting curious beautiful lovely dear sheer solid gradually briefly "
    "widely closely directly precisely surprisingly astonishingly interestingly",
});

constexpr std::string_view kFlyingAnimals =
    "albatross bat bittern blackbird bustard buzzard condor cormorant crane crow cuckoo curlew "
    "dove duck eagle egret falcon flamingo frigatebird gannet godwit goose gull harrier hawk heron "
    "ibis kestrel kite kittiwake knot mallard osprey owl pelican petrel pigeon pintail plover "
    "raven sandpiper shearwater skua snipe spoonbill stork swallow swan swift teal tern thrush "
    "vulture warbler whimbrel wigeon woodcock";

constexpr std::string_view kWalkingAnimals =
    "antelope bear bison boar buffalo caribou cat cheetah coyote deer dog elephant elk fox gazelle "
    "giraffe horse hyena ibex jaguar leopard lion lynx moose pronghorn puma reindeer tiger "
    "wildebeest wolverine zebra";

constexpr std::string_view kSwimmingAnimals = "dolphin penguin seal shark tuna turtle whale";

constexpr auto kClaimWords = std::to_array<std::string_view>({
    // What the animal is.
    kFlyingAnimals,
    kWalkingAnimals,
    kSwimmingAnimals,
    "butterfly",
    "=simulated simulation virtual",
    // What the animal did.
    "=rest stop stopover stop_over pause break halt stay linger spend spent sojourn breather wait "
    "pit_stop take_a_break took_a_break layover stationary motionless remained "
    "stay_put broke_its_journey broke_the_journey broken_by",
    "=track follow tag transmitter monitor collar gps satellite",
    "=straight as_the_crow_flies direct displacement",
    "=beeline straight_ahead follow_a_straight_line along_a_straight_line flew_straight "
    "went_straight head_straight",
    "=longest farthest furthest fastest biggest greatest best top highest peak maximum busiest "
    "quickest largest set_a_record its_record record_breaking most_impressive most_restless "
    "most_active liveliest boldest no_other none_was_longer",
    "=daily in_a_day in_one_day in_a_single_day on_a_single_day in_just_one_day single_day "
    "on_one_day "
    "for_one_day in_one_day_alone space_of_a_day within_a_day for_a_single_day",
    "=among_the one_of_the one_of_its",
    "=gap",
    "=car motorist",
    "=miss error wrong off_by",
    "=shortest slowest smallest lowest minimum least",
    "=similar resemble alike similarity comparable echo mirror match much_like just_like "
    "same_route "
    "same_way same_path same_journey same_trip in_the_footsteps",
    "=unusual odd strange anomaly abnormal unexpected unexpectedly unusually alert rare",
    "=fly flew flown flight wing soar glide flap sky air airborne bird flier flyer",
    "=walk hike trot gallop hoof on_foot run ran",
    "=swim swam swum dive paddle",
    "=return back homeward",
    "=home homeland native birthplace",
    "=nonstop non_stop without_stopping without_a_break uninterrupted",
    "=first",
    "=second",
    "=third",
    "=fourth",
    "=fifth",
    "=double",
    "=half halfway midway",
    "=good suitable",
    "=poor unsuitable bad",
    "=annual yearly annually every_year each_year",
    "=faster quicker",
    "=slower",
    "=longer",
    "=shorter",
    "=early",
    "=late",
    "=earlier_than earlier_in sooner",
    "=later_than later_in",
    "=higher",
    "=lower",
    "=fast quick quickly swiftly rapid rapidly speedy",
    "=slow slowly leisurely",
    "=always",
    "=different differ unlike",
    // How sure it is.
    "=may might could likely probably probable perhaps possibly maybe expect forecast predict "
    "prediction chance should project projection anticipate suggest odds outlook probability "
    "uncertain unsure uncertainty nobody_can_be_sure nobody_knows no_one_knows cannot_be_sure "
    "not_certain not_sure hard_to_say far_from_certain is_possible are_possible",
    "=will 'll going_to shall",
    "=certain certainly definitely surely sure guarantee undoubtedly bound_to no_doubt",
    "=not no nobody never 't without none nothing nor neither cannot silent silence quiet fail "
    "unlikely",
    "=today tonight",
    "=yesterday",
    "=tomorrow",
    "=last_year",
    "=this_year",
    "=next_year",
    "=last_week",
    "=last_month",
    "=spring springtime",
    "=summer",
    "=autumn fall",
    "=winter overwinter",
    "=night overnight nocturnal midnight dark darkness",
    "=dawn sunrise morning",
    "=dusk sunset evening",
    "=afternoon noon midday",
    // Its life.
    "=she her hers herself female",
    "=he him his himself male",
    "=die dying dead death kill perish mortality carcass",
    "=alive survive survival",
    "=injure injury hurt wound sick ill illness disease poison",
    "=healthy health safe safely",
    "=young juvenile baby youngster immature",
    "=adult old elderly mature",
    "=breed bred nest egg chick calf offspring hatch born birth",
    "=mate partner family parent mother father sibling",
    "=flock herd group companion",
    "=alone solo lonely solitary",
    "=feed fed food eat ate eaten forage graze prey meal refuel hunt fish insect frog",
    "=drink drank thirst thirsty",
    "=hungry hunger starve",
    "=sleep slept roost",
    "=tired tire exhaust exhaustion weary fatigue energy strength recover recharge",
    "=happy happily joy love favourite favorite excited proud glad",
    "=afraid fear scared frighten sad worry",
    "=brave bravely courage determined determination",
    "=danger dangerous perilous treacherous risk threat threaten harsh",
    "=predator hunter poacher shot wolf",
    "=endangered conservation protect",
    "=lost lose",
    "=rescue capture caught release",
    "=battery",
    // The world around it.
    "=storm stormy gale hurricane cyclone thunderstorm tempest",
    "=weather climate",
    "=wind windy headwind tailwind breeze gust thermal",
    "=rain rainy rainfall downpour monsoon",
    "=snow snowy ice icy frost blizzard",
    "=cold cool chilly freeze colder cooler",
    "=warm hot heat heatwave warmer warmth sun sunny sunshine",
    "=drought dry arid",
    "=flood",
    "=fire wildfire blaze burn smoke",
    "=fog mist cloud",
    "=sea ocean strait gulf bay mediterranean atlantic pacific",
    "=coast coastal shore beach",
    "=desert sahara sand dune",
    "=mountain alps pyrenees andes rockies hill",
    "=river stream",
    "=lake pond reservoir",
    "=water wetland marsh swamp",
    "=forest wood woodland tree jungle",
    "=farmland farm cropland crop field",
    "=grassland grass meadow pasture savanna savannah plain",
    "=island",
    "=valley",
    "=continent",
    "=equator",
    "=border",
    "=landfill dump rubbish",
    "=road highway fence turbine power_line",
});

constexpr auto kCauseWords = std::to_array<std::string_view>({
    "because cause due_to owing_to thanks_to on_account_of as_a_result result_in result_of "
    "result_from therefore thus hence so consequently consequence reason why explain blame "
    "responsible lead_to led_to in_response response_to respond react in_order_to effect affect "
    "influence force drive drove driven push prompt trigger spur compel oblige urge encourage "
    "allow enable help aid prevent hinder hamper delay hold_up held_up held_back grounded strand "
    "trap blow blew blown sweep swept chase attract lure drawn drew tempt escape flee fled avoid "
    "dodge evade shelter refuge seek sought search look_for to_find wait_out wait_for sit_out "
    "sat_out meant take_advantage took_advantage had_to_wait had_to_stop had_to_rest had_to_stay "
    "had_to_leave had_to_pause had_to_move",
});
// NOLINTEND(bugprone-suspicious-missing-comma)

}  // namespace

std::string_view GaitOfKind(std::string_view kind) {
  if (IsOneOf(kind, kFlyingAnimals)) return "fly";
  if (IsOneOf(kind, kWalkingAnimals)) return "walk";
  return IsOneOf(kind, kSwimmingAnimals) ? "swim" : "";
}

std::span<const std::string_view> Vocabulary(WordClass word_class) {
  switch (word_class) {
    case WordClass::kGrammar:
      return kGrammarWords;
    case WordClass::kPlain:
      return kPlainWords;
    case WordClass::kClaim:
      return kClaimWords;
    case WordClass::kCause:
      return kCauseWords;
    case WordClass::kUnknown:
      break;
  }
  return {};
}

}  // namespace misa::story::checker
