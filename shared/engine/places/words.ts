import type { Kind } from "../../domain/kinds.ts";

// Words in English, German, French, Spanish, Italian, Portuguese, Dutch, the Scandinavian languages, Finnish,
// Polish, Czech, Hungarian, Greek, Turkish and Russian. Accents and letter case don't matter, and "_" joins a phrase.
//
//   museum    tells the kind anywhere in a name
//   park$     only at the end of a name: "Hyde Park", but not "Park Avenue Dental"
//   ^parc     only at its start
//   -kirche   also as the end of a compound
//   =artwork  only as a whole category
//   ~food     only as a whole category, and a broad one that any other outweighs

export const KIND_WORDS: Record<Kind, string> = {
  restaurant: `restaurant restaurante ristorante restauracja restaurace restoran restaurang ravintola étterem ресторан
    εστιατόριο ταβέρνα ουζερί μεζεδοπωλείο taverna lokanta lokantası bistro bistrot brasserie grill grille eatery meatball cuisine
    kitchen$ cocina cucina gasthaus gasthof wirtshaus -stuben eetcafé spisehus ^mesón asador ^chez dining$ buffet
    food_street luncheonette cantina table$ joint$ rotisserie ~restaurants ~dining_and_drinking ~eat_and_drink ~food ~food_and_drink`,
  fast_food: `fast_food fast_food_restaurant food_truck food_cart food_court food_stand street_food snack snack_bar imbiss takeaway take_out
    truck$ cart$ cafeteria$ canteen$ grillbar pølsevogn friterie frituur fries frites`,
  cafe: `café caffè caffe kafe kafé cafetería kaffeehaus kaffebar kawiarnia kavárna kávézó kahvila koffiehuis кафе кофейня
    καφέ καφετέρια καφενείο`,
  bakery: `bakery bakeries bakeshop bake_shop bakehouse baking bakers$ bread$ boulangerie pâtisserie pastry pastries -bäckerei
    konditorei konditori panadería pastelería pastelaria padaria panificio pasticceria -bakkerij -bageri piekarnia
    cukiernia pekárna cukrászda leipomo fırın пекарня φούρνος αρτοποιείο ζαχαροπλαστείο`,
  dessert: "dessert dessert_bar milk_bar sweets$ confectionery confiserie creamery",
  bar: `-bar pub tavern saloon lounge taproom tap_room alehouse ale_house speakeasy gastropub public_house kneipe taberna
    bodega$ værtshus krog baari söröző kocsma hospoda pivnice meyhane бар паб μπαρ rooftop$ ~nightlife ~other_nightlife
    ~nightlife_spot`,
  brewery: `brewery brewing brewpub brewhouse -brauerei -brauhaus -bryghus -bryggeri -brouwerij birrificio cervecería
    cervejaria browar pivovar ζυθοποιία winery vineyard weingut οινοποιείο distillery destillerie`,
  nightclub: `nightclub night_club dance_club disco discoteca discothèque diskothek diskotek nachtclub natklub
    gentlemens_club strip_club =club =adult_entertainment`,
  museum: `-museum -museet musée museo museu muzeum múzeum muzeul müze müzesi музей μουσείο pinacoteca -pinakothek
    -glyptotek planetarium collection$ -samling -sammlung hall_of_fame historical_society science_center`,
  gallery: `gallery galleries galerie galería galleri galerij галерея πινακοθήκη γκαλερί -kunsthalle -kunsthal konsthall
    art_center arts_center art_centre arts_centre fine_art fine_arts$ contemporary_art exhibition$`,
  library: `library libraries -bibliothek bibliothèque biblioteca -bibliotheek -bibliotek -biblioteket biblioteka knihovna
    könyvtár kirjasto kütüphanesi библиотека βιβλιοθήκη`,
  theatre: `-theater theatre théâtre teatro -teater -teatret -teatern teatteri teatr divadlo színház tiyatro tiyatrosu театр
    θέατρο -schouwburg -schauspielhaus -skuespilhuset playhouse performing_arts stages$ cabaret ballet$ musical$`,
  music_venue: `music_venue music_hall music_club live_music rock_club concert_hall concert$ ballroom bandshell auditorium
    auditorio -konzerthaus -koncerthus -koncerthuset -concertgebouw philharmonic philharmonie filharmonia symphony
    spillested μέγαρο_μουσικής`,
  cinema: `cinema cinéma cine cineplex multiplex -kino -bioscoop -biograf movie_theater movie_theatre movies$ imax mozi
    sinema кинотеатр κινηματογράφος σινεμά film_center`,
  attraction: `tourist_attraction landmark$ observatory lighthouse leuchtturm ^phare ^faro windmill ferris_wheel carousel$
    ^tower_of ^torre ^tour -turm -tårn πύργος city_hall$ town_hall$ parliament$ parliament_house capitol$
    -rathaus -rådhus -stadhuis hôtel_de_ville roller_coaster sightseeing tours$ cruises$ ~attraction ~structure ~structures ~tourism
    ~landmarks_and_historical_buildings ~landmark_and_historical_building ~attractions_and_activities ~sights`,
  historic_site: `historic_site historic_house historical_site historic_and_protected_site archaeological_site castle$
    -schloss ^burg château castillo castello castelo kasteel slot$ slott$ zamek hrad zámek linna kalesi замок κάστρο
    palace$ palais palacio palazzo paleis -palæ pałac sarayı дворец ανάκτορο ^fort fort$ fortress festung fortaleza citadel
    citadelle alcázar ruins ruine ruinas mansion$ manor$ homestead$ city_gate city_walls citywalls τείχη acropolis
    ακρόπολη ^αρχαία αρχαιολογικός ρωμαϊκή amphitheatre anfiteatro battlefield gaol ~historic ~history ~heritage`,
  monument: `monument monumento -denkmal pomnik памятник μνημείο anıtı memorial$ mémorial statue estatua statua άγαλμα
    standbeeld sculpture skulptur escultura tomb$ obelisk mural fountain$ fontaine fontana ^fuente -brunnen -springvand arch$
    ^arc ^arco αψίδα public_art street_art =artwork`,
  place_of_worship: `church$ ^church_of cathedral basilica basilique chapel abbey$ cloisters monastery convent minster$ synagogue
    sinagoga synagoge mosque mosquée mezquita moschee masjid camii temple$ ^temple_of shrine -kirche ^dom -kapelle kloster
    église cathédrale chapelle abbaye iglesia catedral capilla monasterio chiesa duomo cattedrale igreja mosteiro -kerk
    -kirke -kirken -kyrka -kyrkan -kirkko kościół katedra kostel templom церковь собор храм εκκλησία ναός μονή τζαμί
    place_of_worship spiritual_center religious_organization`,
  viewpoint: `viewpoint lookout overlook$ observation_deck scenic aussichtspunkt -aussichtsturm belvédère mirador
    miradouro`,
  square: `square$ plaza$ ^plaza_de ^plaza_del ^plaza_mayor circle$ ^piazza ^piazzale ^praça ^plaça ^place_de ^place_du
    ^place_des -platz -plein -torv -torget plads$ ^plac ^rynek náměstí tér$ meydanı площадь πλατεία =pedestrian_plaza`,
  bridge: "bridge$ -brücke ^pont ^puente ^ponte -brug -broen köprüsü híd$ мост γέφυρα",
  neighbourhood: `neighborhood$ neighbourhood$ district$ =quarter =precinct old_town altstadt ^quartier ^barrio ^bairro
    chinatown$ island$ =city =suburb =town =village =city_precincts`,
  park: `park$ -parken stadtpark volkspark ^parc ^parque ^parco parkı puisto$ парк πάρκο άλσος common$ meadow$ lawn$
    ~parks_and_spaces ~other_great_outdoors ~outdoors_and_recreation ~outdoors ~landmarks_and_outdoors`,
  garden: `garden$ botanical botanic botanischer botanisk botánico arboretum -garten ^jardin ^jardins ^jardim ^giardino
    ^giardini ^orto ogród zahrada -trädgård κήπος сад$ sculpture_garden japanese_garden`,
  beach: "beach$ strand$ -strandpark ^plage ^playa ^praia ^spiaggia plajı пляж παραλία boardwalk$",
  waterfront: `waterfront$ promenade$ esplanade$ pier$ wharf$ quay$ harbor$ harbour$ marina$ seaport$ -hafen λιμάνι river$
    canal$ riverwalk`,
  nature: `nature_reserve nature_center nature_preserve nature_sanctuary national_park state_park preserve$ wildlife forest$ woods$ trail$
    hiking lake$ pond$ reservoir$ waterfall falls$ cave$ =island mountain$ ^lac ^lago λίμνη δάσος =peak =wood`,
  playground:
    "playground -spielplatz -legeplads speeltuin aire_de_jeux parque_infantil plac_zabaw παιδική_χαρά",
  cemetery: `cemetery graveyard grave_yard burial_ground burying_ground -friedhof cimetière cementerio cimitero cemitério
    -begraafplaats -kirkegård -kyrkogård cmentarz hřbitov кладбище κοιμητήριο`,
  zoo: `zoo zoological zoologischer zoologisk zoológico tierpark tiergarten dierentuin állatkert зоопарк ζωολογικός aquarium
    acuario acquario aquário oceanário -akvarium ενυδρείο`,
  amusement: `amusement theme_park water_park luna_park freizeitpark forlystelsespark casino arcade$ escape_room escape_game
    mini_golf miniature_golf laser_tag circus$ ~entertainment ~general_entertainment ~arts_and_entertainment`,
  stadium: `stadium stadion ^stade estadio stadio стадион γήπεδο στάδιο arena ballpark racetrack raceway speedway
    hippodrome coliseum cricket_ground`,
  sports: `sports_center sports_centre sports_complex recreation_center athletic tennis golf country_club swimming pool$
    -schwimmbad piscine piscina -svømmehal rink skating skatepark skate_park climbing field$ ballfields courts$
    basketball soccer baseball =pitch =track ~sport ~active_life ~sports_and_recreation`,
  spa: "spa sauna -therme terme hammam hamam hamamı baths$ bathhouse fürdő massage",
  event_venue: `event_space events_venue event_venue convention_center conference_center conference_centre congress_center
    ^messe expo$ banquet community_center community_centre cultural_center kulturhus trade_fair festival$ fair$ =other_event`,
  market: `market$ greenmarket marketplace food_hall bazaar bazar -markt -markthalle ^marché ^mercado ^mercat ^mercato
    -marked pazarı çarşı рынок αγορά flea$`,
  mall: `mall department_store shopping_center shopping_centre einkaufszentrum centre_commercial centro_comercial
    centro_commerciale kaufhaus -storcenter outlets$ ^shops εμπορικό_κέντρο`,
  bookshop: `bookstore bookshop book_store book_shop books booksellers -buchhandlung librairie librería livraria boekhandel
    boghandel bokhandel księgarnia βιβλιοπωλείο antiquariat`,
  clothes_shop: `clothing clothes apparel boutique$ fashion$ outfitters menswear shoes shoe_store footwear jeans lingerie
    bridal jewelry jewellery jewelers`,
  food_shop: `wine_shop wine_store wines$ spirits$ liquors liquor$ liquor_store butcher meats$ meat_shop metzgerei boucherie
    carnicería macelleria fishmonger seafood_market cheese$ cheese_shop fromagerie gourmet$ specialty_food épicerie feinkost
    =alcohol =beer_wine_and_spirits`,
  shop: `art_supplies art_shop store$ shop$ shoppe$ emporium$ gifts souvenirs florist flowers$ tienda negozio loja sklep магазин ~shopping ~retail`,
  airport: `airport airfield heliport -flughafen aéroport aeropuerto aeroporto luchthaven -lufthavn flygplats lentoasema
    lotnisko letiště repülőtér havalimanı аэропорт αεροδρόμιο aerodrome airlines airways air_lines baggage_claim
    security_line security_checkpoint airport_lounge travel_lounge sky_club admirals_club concourse$`,
  station: `station$ stations$ terminal subway_station -bahnhof hbf ^gare estación estació stazione estação -banegård
    dworzec nádraží pályaudvar istasyonu вокзал станция σταθμός bus_stop bus_line bus$ stop$ train$ tram$ ferry$ light_rail
    railroad railway transit$ junction$ airtrain amtrak taxi platform$ track$ metro$ =subway =halt =moving_target
    ~transport ~transportation =general_travel =travel_and_transport =travel_and_transportation =travel`,
  road: `tunnel parking parkhaus parkplatz car_park garage$ highway expressway turnpike parkway$ freeway motorway autobahn
    toll tolls interchange intersection$ rest_area service_area rest_stop street$ st$ avenue$ ave$ road$ boulevard$ blvd$
    -strasse ^rue ^calle ^avenida ^ulica οδός state_line`,
  fuel: `gas_station fuel petrol tankstelle gasolinera gas$ service_station charging_station car_wash carwash auto automotive
    motors$ tire tires tyres car_rental rental_car rent_a_car car_repair car_dealer`,
  hotel: `hotel hôtel hotell hotelli otel отель гостиница ξενοδοχείο hostel hostal motel inn$ suites resort$ guest_house
    guesthouse bed_and_breakfast pension$ albergo pousada -jugendherberge lodging campground camp_site camping
    ~hotels_and_travel ~accommodation`,
  home: `apartment apartments apt condo condos condominium residence$ residences residential residence_hall dorm dormitory
    housing_development assisted_living ^my_home ^my_house home_sweet_home =home =house =home_private =private_residence`,
  grocery: `supermarket -supermarkt supermarché supermercado supermercato -supermarked супермаркет σούπερ_μάρκετ grocery
    groceries grocer greengrocer convenience mini_market minimarket food_market mart$ foods$ food_coop kiosk$ newsstand
    deli_bodega =food_and_drink_shop`,
  pharmacy: `pharmacy drugstore drug_store drugs$ chemist -apotheke pharmacie farmacia apotheek -apotek apteka apteekki
    lékárna eczane eczanesi аптека φαρμακείο drogerie`,
  clinic: `hospital hôpital ospedale -krankenhaus -klinik -klinikum ziekenhuis -sygehus -sjukhus szpital nemocnice kórház
    hastanesi больница νοσοκομείο clinic clinique clínica medical dental dentist dentistry zahnarzt doctor$ doctors doctors_office dds md$
    urgent_care emergency_room health_center healthcare veterinary chiropractic physical_therapy pediatrics dermatology
    radiology optometrist ~health_and_medical ~health_and_medicine`,
  bank: `financial_or_legal_service bank banque banco banca bankası банк τράπεζα sparkasse atm credit_union savings$ financial_service
    bureau_de_change`,
  office: `office offices hq headquarters inc llc ltd llp gmbh corp corporation coworking startup agency associates
    consulting advertising media$ group$ labs$ networks$ technologies software interactive$ communications$ partners$
    network$ news$ worldwide$ productions$ publishing capital$ insurance realty real_estate law_firm factory$ design_studio conference_room embassy
    consulate courthouse government police fire_station firehouse fire_department military_base
    townhall =building =company ~professional_and_other_places ~professional_services`,
  school: `school university college academy$ campus institute$ kindergarten preschool daycare -schule gymnasium -universität
    école université lycée escuela colegio universidad scuola università escola universidade universiteit -skole -skolan
    -universitet szkoła uniwersytet школа университет σχολείο πανεπιστήμιο student_center ~education`,
  gym: "gym fitness crossfit pilates health_club sports_club martial_arts dojo boxing ymca γυμναστήριο gimnasio palestra",
  salon: `salon barber barbers barbershop barber_shop hairdresser hair$ hair_studio hair_design hair_care haircut nails nail beauty$ tanning waxing tattoo friseur
    frisør coiffeur coiffure peluquería parrucchiere kapper κομμωτήριο`,
  service: `post_office postamt correos laundry laundromat cleaners dry_cleaning hardware storage$ repair locksmith tailor
    printing copy_center shipping funeral office_supplies mobile_phone wireless$ recycling animal_shelter toilets restroom
    ~caterer ~event_planning_and_services ~local_services ~home_services`,
};

/** Finer than a kind: what someone means who says "I like jazz". Each has its label, the kind that it implies, and its words. */
export const TASTE_WORDS: [label: string, kind: Kind | null, words: string][] = [
  ["pizza", "restaurant", "pizza pizzeria pizzería pizzaria πίτσα пицца"],
  ["burgers", "restaurant", "burger hamburger hamburguesería burgerbar"],
  ["sushi", "restaurant", "sushi sushibar"],
  ["noodles", "restaurant", "ramen noodle soba udon"],
  ["dumplings", "restaurant", "dumpling dim_sum"],
  ["barbecue", "restaurant", "bbq barbecue barbeque bar_b_q bar_b_que smokehouse"],
  ["steak", "restaurant", "steak steakhouse chophouse churrascaria parrilla"],
  ["seafood", "restaurant", "seafood oyster lobster crab clam fish marisquería ψαροταβέρνα"],
  ["diners", "restaurant", "diner"],
  ["breakfast", "restaurant", "breakfast brunch pancake waffle"],
  ["vegetarian food", "restaurant", "vegetarian vegan veggie végétarien vegetariano vegetarisch"],
  [
    "Italian food",
    "restaurant",
    "italian italiano italiana italien trattoria osteria ristorante cucina pasta",
  ],
  ["French food", "restaurant", "french français brasserie bistrot"],
  ["Spanish food", "restaurant", "spanish tapas basque paella"],
  ["Greek food", "restaurant", "greek souvlaki gyro taverna"],
  ["German food", "restaurant", "german bavarian austrian schnitzel"],
  ["Nordic food", "restaurant", "scandinavian nordic danish swedish smørrebrød"],
  ["Turkish food", "restaurant", "turkish kebab kebap döner"],
  ["Middle Eastern food", "restaurant", "middle_eastern lebanese persian falafel hummus shawarma halal"],
  ["Mediterranean food", "restaurant", "mediterranean"],
  ["African food", "restaurant", "african ethiopian moroccan senegalese"],
  [
    "Indian food",
    "restaurant",
    "indian curry tandoor tandoori masala pakistani dosa punjabi bombay madras chennai",
  ],
  [
    "Chinese food",
    "restaurant",
    "chinese szechuan sichuan cantonese hunan shanghai peking wok wonton china dim_sum",
  ],
  ["Japanese food", "restaurant", "japanese izakaya yakitori teriyaki hibachi sushi ramen"],
  ["Korean food", "restaurant", "korean seoul kimchi"],
  ["Thai food", "restaurant", "thai siam bangkok"],
  ["Vietnamese food", "restaurant", "vietnamese pho banh_mi saigon"],
  ["Asian food", "restaurant", "asian oriental_garden malaysian indonesian filipino taiwanese"],
  ["Mexican food", "restaurant", "mexican mexicano mexicana taco taqueria burrito tex_mex"],
  [
    "Latin American food",
    "restaurant",
    "latin_american peruvian brazilian argentinian colombian empanada arepa",
  ],
  ["Caribbean food", "restaurant", "caribbean cuban jamaican"],
  ["Southern food", "restaurant", "soul_food cajun creole =southern"],
  ["American food", "restaurant", "american_restaurant =american =american_traditional =american_new"],
  ["chicken", "fast_food", "chicken wings"],
  ["hot dogs", "fast_food", "hot_dog hotdog frankfurters dogs$"],
  ["sandwiches", "fast_food", "sandwich subs$ panini"],
  ["delis", "fast_food", "deli delicatessen"],
  ["soups and salads", "fast_food", "soup salad"],
  [
    "coffee",
    "cafe",
    "coffee coffeehouse espresso roasters roastery roasting torréfaction kaffe kaffee koffie kahve",
  ],
  ["tea", "cafe", "tea teahouse tearoom salon_de_thé"],
  ["juice", "cafe", "juice smoothie"],
  ["bagels", "bakery", "bagel"],
  ["doughnuts", "bakery", "donut doughnut"],
  ["cakes", "bakery", "cupcake cake cheesecake cookie"],
  [
    "ice cream",
    "dessert",
    "ice_cream gelato gelateria heladería glacier eiscafé eisdiele ijssalon yogurt παγωτό",
  ],
  ["chocolate and sweets", "dessert", "chocolate chocolatier chocolaterie chocolat candy"],
  ["crêpes", "dessert", "crêpe crêperie"],
  ["pubs", "bar", "pub gastropub public_house ale_house alehouse tavern irish"],
  [
    "beer",
    "bar",
    "beer bier biergarten beer_garden beer_hall ale ale_house alehouse taproom ølbar brewery brewing brewpub",
  ],
  ["wine", "bar", "wine vino vinoteca enoteca vinbar weinbar weinstube winery"],
  ["cocktails", "bar", "cocktail speakeasy tiki"],
  ["whisky", "bar", "whiskey whisky bourbon"],
  ["sports bars", "bar", "sports_bar sportsbar"],
  ["karaoke", "bar", "karaoke"],
  ["hookah", "bar", "hookah shisha"],
  ["jazz", "music_venue", "jazz jazzclub jazzhus jazzkeller blues"],
  ["opera", "theatre", "opera opéra -oper operaen όπερα"],
  ["comedy", "theatre", "comedy improv"],
  ["art", null, "art arte kunst kunstmuseum kunsthalle τέχνης"],
  [
    "history",
    "museum",
    "=history_museum historical heritage geschichte histoire historia archaeological αρχαιολογικό",
  ],
  ["science", "museum", "=science_museum natural_history planetarium"],
  ["bowling", "amusement", "bowling_alley bowling$ bowl$ lanes$"],
  ["billiards", "amusement", "billiards pool_hall snooker"],
  ["dog parks", "park", "dog_run dog_park"],
  ["yoga", "gym", "yoga"],
  ["comics", "bookshop", "comic"],
  ["records", "shop", "records record_shop record_store vinyl music_store"],
  ["toys and games", "shop", "toy games$ game_store"],
  ["vintage", "shop", "vintage thrift antique second_hand"],
  ["electronics", "shop", "electronics computer camera"],
];

/** They follow a taste without changing its kind: a sushi bar is a restaurant, and a coffee shop a café. */
export const VAGUE_NOUNS = "bar shop store shoppe lounge garden palace factory market";

/** What follows one of these says where the place is, or whose: "Café at the Museum", "Museo del Parque". */
export const PREPOSITIONS =
  "at of in on by near for de du des del della delle dei di do da dos das am im an zum zur van ved på i του της στο";

export const ARTICLES = "the a le la les l el los las il lo der die het den det o το η";
