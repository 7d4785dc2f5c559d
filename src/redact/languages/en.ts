import type { Language } from './language.js'

export const en: Language = {
  cues: {
    card: `card, cards, cc, ccn, pan, visa, mastercard, master card, amex, american express, maestro, discover, diners, jcb,
      unionpay, creditcard, cardnumber, debit`,
    account: `iban, bank account, (checking|savings|current) account, (account|acc|ac|a c) (number|no|num), acct, routing, sort code`,
    phone: `phone, phones, telephone, phonenumber, tel, ph, mobile, mob, cell, cellphone, landline, fax, desk, call, calling, called, ring,
      dial, text, texts, sms, whatsapp, telegram, viber, reach, reached, contact*, msisdn, hotline, callback, messages to,
      message (me|on), (my|their|his|her|our|new|best|home|work|office) number, my no, registered`,
    nationalId: `ssn, social, social security, sin, nino, ni number, national (id|insurance|identity), my id (number|no), tax (id|number), taxpayer, tin, itin,
      (driver|drivers|driver's|driving) (license|licence), (license|licence) (number|no), dl, id card, identity (card|code|number),
      personal (id|code|number), nhs, medicare, medicaid, insurance number`,
    passport: `passport*, travel document`,
    reference: `order, orders, orderid, invoice*, tracking, track, parcel, package, shipment, waybill, awb, booking, reservation*,
      confirmation, confirmation code, reference, ref, ticket*, case, claim, receipt, transaction*, txn, item, items, product*, sku, ean, upc, isbn,
      imei, serial, barcode, size, sizes, article, model, part, id, ids, rma, po, contract, policy, flight, gift card, voucher, coupon, certificate,
      loyalty, loyalty card, fedex, usps, dhl, dpd, ups, member*, customer (number|no), (promo|promotional|discount|coupon|voucher|error|status|product|booking|tracking|area|country|item|reference|gift|gift card|qr|bar|exit|billing|procedure|fault|tariff|plan|branch|dialling) code,
      error, amount, total, price, balance, timestamp, created, updated, ts, trace, traceid, hash, sha, sha1, sha256, sha512, commit, idempotency key`,
    version: `version, ver, v, firmware, build, release, update, app, chrome, ios, android, driver, section, clause`,
    password: `password*, passwd, pwd, pw, pass, passphrase, passcode, secret, token, apikey, (api|access|secret|private|license|licence|auth|setup|recovery|backup) key,
      my key, credential*, session id, sessionid, cookie, (wifi|wi fi|wireless|network|wpa|wpa2) key, temporary one`,
    secretWord: `security answer, maiden name, memorable word, (seed|recovery) phrase, (set|changed|change) (my|the) password to`,
    pin: `pin, cvv, cvv2, cvc, cvc2, csc, otp, totp, 2fa, mfa, passcode, puk, cid, digits on the (back|front), (3|three) digits,
      (security|verification|sms|login|access|auth|authentication|one time|door|gate|entry|alarm|lockbox|buzzer|unlock|backup|recovery|pin|reset|locker|pickup|collection|activation) code,
      keypad, (key|keypad|safe|building) code, key (safe|box), lockbox`,
    code: `code`,
    number: `number, numbers`,
    address: `address, addresses, address1, address2, addr, line1, line2, (live|lives|lived|living|reside|staying) (at|in|on), moved to, moving to,
      located (at|on|in), location is, corner of, street`,
    place: `(is|are|it's|they're|me|it|stop|place|happening|found|be) (at|on), (ship|shipped|send|sent|deliver|delivered|return|mail|taxi|cab|ride|it|refers|go|going) to`,
    name: `my name is, my name's, my (full|first|last) name is, (first|last|full|given|family|middle|customer|holder|passenger|recipient|guest|contact) name,
      firstname, lastname, fullname, surname, cardholder, name on the (card|booking|account|order|ticket|reservation), the name is, the name's, under the name(| of), in the name of, attn, fao, for the attention of`,
    person: `name, names, name's, i'm, i am, im, this is, it's, its, that's, thats, regards, sincerely, signed, signed (by|for by), named, named (him|her), name of,
      (table|reservation|booking) for, recipient, c o, under, pulled up for, belongs to, by the name of, meet, (speak|speaking|spoke|spoken|talk|talked|talking|chatted|chatting) (to|with),
      directed by, written by, ask for, asked for, on behalf of, addressed to, goes by, holder, (registered|transferred|assigned) to, thank, apologies to, tell, remind, best, best wishes, witness, (buzzer|doorbell|label|badge|tag) says, (someone|somebody|guy|lady|man|woman|girl|boy|one|people|client*|customer*|member*|guests|patients) (called|named)`,
    title: `mr, mrs, ms, mx, miss, dr, prof, professor, doctor, sir, madam, dame, rev, nurse, officer, pastor, rabbi, imam, sergeant, sgt, councillor`,
    relative: `wife, husband, son, daughter, kid, child, baby, friend, mother, father, mom, mum, dad, partner, brother, sister, colleague, coworker, boss, neighbo(r|ur),
      (flat|room|house)mate, (girl|boy)friend, gf, bf, fianc(e|ee|é|ée), spouse, ex, aunt, auntie, uncle, cousin, niece, nephew, grand(ma|pa|mother|father|son|daughter|ad), nan, nana, gran,
      step(son|daughter|dad|mum|mom), in law, landlord, landlady, tenant, carer, caregiver, nanny, assistant, manager, agent, advis(e|o)r, technician, engineer, courier, plumber, electrician, fitter, cleaner, rep, vet, dentist, gp, therapist, teacher, roomie, passenger*, guest, patient,
      little (one|boy|girl), toddler, twin, godson, goddaughter, coach, tutor, instructor, trainer, stylist, hairdresser, barber, physio, pupil, kids, children`,
    greeting: `dear, hi, hello, hey, hiya, thanks, thank you, patience, welcome, welcome back, good (morning|afternoon|evening), sorry, cheers, bye, goodbye, meet you, ok, okay,
      congratulations, congrats, happy birthday, get well soon`,
    birth: `born, dob, d o b, birth, birthdate, birthday, bday, b day, date of birth`,
    date: `birthday, bday, b day`,
    username: `username*, user name, user id, userid, login, log in, login (name|id), (screen|account|profile) name, handle, gamertag, gamer tag, nickname, psn, psn id,
      (logged|signed|log|sign|logging|signing) in as, user, instagram, insta, discord, tiktok`,
    plate: `plate, plates, (number|license|licence|registration) plate*, reg, rego, registration, (reg|registration|plate|tag) (number|no), vrm, vrn, tag`,
    expiry: `exp, expiry, expires, expiration, expiring, valid (thru|through|until|till|to), good thru`,
    postcode: `zip, zipcode, postcode, eircode, (zip|post|postal) code`,
    thing: `michael kors, tom ford, hugo boss, paul smith, john (lewis|deere|f kennedy), marc jacobs, kate spade, steve madden, dr (martens|pepper|oetker), doc martens, calvin klein,
      ralph lauren, tommy hilfiger, ted baker, fred perry, jo malone, jimmy choo, louis vuitton, (yves |)saint laurent, christian (dior|louboutin), giorgio armani, stella mccartney,
      alexander mcqueen, tory burch, vera wang, laura ashley, karen millen, helly hansen, jack (wolfskin|jones|daniel's|daniels), eddie bauer, levi's, levi strauss, charlotte tilbury, est(e|é)e lauder,
      elizabeth arden, bobbi brown, yves rocher, herman miller, russell hobbs, morphy richards, tim hortons, trader joe's, papa john's, wendy's, ben jerry's, sam's club, harvey (norman|nichols),
      charles (schwab|de gaulle), morgan stanley, wells fargo, thomas cook, walt disney, harry potter, aston martin, alfa romeo, harley davidson, clas ohlson, georg jensen, massimo dutti,
      amazon, apple, google, microsoft, samsung, sony, bosch, siemens, philips, miele, dyson, dell, lenovo, nike, adidas, zara, ikea, lidl, aldi, tesco, walmart, argos, hilton, marriott, hyatt,
      sheraton, radisson, scandic, airbnb, uber, lyft, netflix, spotify, disney, alexa, siri, klarna, revolut, monzo, venmo, zelle, stripe, barclays, nordea, santander, vodafone, verizon,
      telia, ryanair, lufthansa, finnair, iberia, delta, hertz, avis, evri, hermes, royal mail, mercedes, tesla, kindle, iphone, ipad, outlook, gmail, facebook`,
    health: `cancer, cancers, tumo(r|ur|rs|urs), diabet*, prediabet*, asthma*, hiv, hepatitis, epilep*, seizure*, depression, depressive, anxiety, bipolar, schizo*,
      ptsd, adhd, ocd, copd, ibs, pcos, als, std, autis*, asperger*, dementia, alzheimer*, parkinson*, crohn*, lupus, celiac, coeliac, eczema, migraine*,
      hypertension, (high|low) blood pressure, high cholesterol, heart (attack|disease|failure|condition|surgery), (a|mini) stroke, (kidney|liver|renal) (disease|failure|stones),
      arrhythmia, fibrillation, angina, pacemaker, pregnan*, miscarri*, abortion, ivf, infertil*, c section, postpartum, chemo*, radiotherapy, radiation therapy, dialysis,
      transplant, surgery, amput*, covid*, coronavirus, pneumonia, herpes, syphilis, chlamydia, gonorrh*, anorexi*, bulimi*, eating disorder, panic (attack|attacks|disorder),
      suicidal, self harm, alcoholism, addiction, rehab, overdose, insomnia, apnea, apnoea, allergy, allergies, anaphyla*, hernia, ulcer*, gout, concussion, fracture*,
      (broken|broke my|broke his|broke her|sprained my) (leg|arm|hip|ankle|wrist|rib|foot|hand|back), (have|has|with) (ms|tb|aids|ibd|ckd|gerd), wheelchair user,
      hearing loss, blindness, schizophreni*, psychiatric, mental (illness|breakdown), thyroid, depressed, allergic, (on|take|taking) lithium, (hip|knee) replacement, epipen, inhaler, stillbirth, biopsy, endometri*, obesity, vertigo, tinnitus, sciatica, aneurysm, embolism, sickle cell, lyme, paraly*, palsy, down syndrome, dyslexi*, disability, hypothyroid*, hyperthyroid*, measles, chickenpox, shingles, malaria, sepsis, influenza, the flu,
      astigmatism, autoimmune, chest infection, chronic pain, deaf, epidural, gallstones, heart murmur, kidney stone, morning sickness, norovirus,
      tourette*, whiplash, slipped disc, herniated disc, hay fever, kidney infection, uti, long covid, blood thinner*, hearing aid*, stoma, colostomy, catheter, cpap, multiple sclerosis, lactose intoleran*,
      melanoma, glaucoma, cataract*, insulin, metformin, ozempic, warfarin, levothyroxine, antidepress*, antipsychot*, antiretrovir*, prozac, zoloft, lexapro, xanax, adderall, ritalin, methadone,
      suboxone, oxycodone, tramadol, gabapentin, methotrexate, prednis*, truvada, tamoxifen, lamotrigine,
      (torn|tore (my|his|her|a)|ruptured|ruptured (my|his|her)) (achilles|achilles tendon|acl|ligament|meniscus|rotator cuff|tendon|muscle|cartilage|hamstring), pneumothorax, emphysema, psoriasis, rosacea, narcolepsy, haemophilia, bell's palsy, sprained (ankle|wrist|knee), dislocated (shoulder|knee|hip),
      impetigo, mumps, rubella, scabies, strep throat, whooping cough, glandular fever, scarlet fever, croup, rsv`,
    diagnosis: `diagnosed (with|as), diagnosis, suffer(|s|ing|ed) from, positive for, treated for, treatment for, allergic to, medication for, medical condition,
      in (|the )hospital (with|for), hospitali(s|z)ed (with|for), been prescribed, was prescribed, prescribed me`,
    neutral: `(email|e mail|mail|ip|web|mac|wallet) address, phone (case|charger|holder|model), smart phone, desk (lamp|chair|fan), (sd|memory|sim|graphics) card, boarding pass, (day|season|bus) pass, in order, in case,
      (product|item|file|brand|company|tool|event|alarm|hotel|restaurant|venue|plan|store|network|business) name, the name, secret santa, great depression, tropic of cancer, cancer research, social media, san jose, passenger (details|information|count),
      christmas, easter, halloween, valentine's, english, german, irish, french, (price|gift|bag|luggage) tag, user (manual|guide|agent), (page|next|max|input|output) token`
  },
  asks: {
    name: `name, the name, names, surname*, who, whom, whose, who's, called, spell, spelling, host, holder, policyholder, (speaking|chatting|talking) (with|to), payee, beneficiary, (your|his|her|their|passenger|guest|driver|driver's) details, call you, address you,
      name of (the|your) (passenger|guest|traveller|traveler|driver|patient|child|person|recipient|customer|cardholder|account holder|lead guest),
      buzzer, doorbell, (put|write) (|it )on the (card|cake|label|badge), witness*, contact details, (someone|somebody|anyone) else, which (couple|person|one of you)`,
    birth: `how old, date of birth, when (were you|was he|was she|were they) born, birthday, birthdays, birth (date|dates), dates of birth`,
    address: `street, house number, property, where (should|shall), where (can|do|would|will) (we|i|you|it), where to, where are (you|they), ship, shipping address, deliver it, delivered to`,
    email: `email*, e mail, (email|e mail|mail) address, inbox`,
    phone: `(contact|best|callback|mobile|phone) number, number (to|we can|i can|for the driver), contact details, reach (you|him|her|them)`,
    card: `long number, card (number|details)`,
    pin: `digits, (six|four|6|4) digit, authenticator, on the back, backup codes, code, token`,
    secretWord: `security (question|word), (first|childhood) (pet|school|car), name of your first, pet's name, name of (the|your) pet, (town|city|where) were you born, place of birth, mother's maiden name, (secret|code|pass) word,
      (safe|duress|memorable|magic) (word|phrase), memorable (place|answer)`,
    username: `(sign|log) in (as|with), (account|user|login|display) name, (gamer|player|character) name`,
    nationalId: `id number, licen(c|s)e, insurance (id|no), government id, document number, (what|which|photo|of) id, id document`,
    account: `bank details`,
    customerAccount: `account`,
    diagnosis: `condition*, symptom*, medication*, medicine*, prescription*, allerg*, reason for (the|your) (visit|appointment), unwell`,
    reference: `how (much|many), quantity, reading, meter, mileage, room, seat, (confirmation|ticket|membership|loyalty) (code|number), last (4|four) digits, pnr, bill, statement,
      code on (the|its|your) (display|screen|panel)`,
    date: `date, dates, day, when, check (in|out)`,
    thing: `which, what, where, (product|item|brand|company|hotel|restaurant|venue|plan|store|network|business|merchant) name, name of the (product|item|hotel|shop|store|company|merchant|restaurant|plan|event|show|book),
      brand, make and model, model, breed, destination, merchant, (did|do|would) you (order|buy|like to (order|buy|see|watch)), you (ordered|bought), (was|is) (the|this|that) (charge|payment) for,
      who (is|was) (your|the) (carrier|provider|insurer|supplier|merchant|airline),
      who (did|do|are|were) you (fly|flying|book|bank|insured|travel) with, who (is|was) the (payment|charge|debit) (to|from), (app|product|item|shop|store|hotel|company|book|film|show|plan|network) called, title`,
    again: `(doesn't|does not|didn't|did not|don't) (match|work), (isn't|not|wasn't) (right|correct|valid|accepted), incorrect, try (again|another|once more), the rest, in full, give me more, should it (be|say|read), other one`,
    neutral: `by name`,
    expiry: `run out, expire`
  },
  signs: {
    goods: `(sofa|couch|(arm)?chair|stool|bench|table|desk|bed|mattress|bookcase|shelf|wardrobe|dresser|cabinet|sideboard|rug|lamp|vase|mug|duvet)(e?s)?
      (curtain|kettle|blender|mixer|stroller|pram|jacket|coat|dress|jeans|boot|shoe|sneaker|trainer|sandal|shirt|sweater|jumper|hoodie|(hand)?bag)(e?s)?
      (tote|backpack|frame|sunglasses|watch|necklace|perfume|candle|costume|doll|toy|pizza|salad|burger|sandwich|sauce|cocktail|bouquet|rose|tulip)(e?s)?
      (plant|seed|wine|whisky|tea|chocolate|cookware|knife|pan|guitar|piano|bike|racket|cream|shampoo|lipstick|wallpaper|paint|tile|bedding|towel)(e?s)?
      (suit|scarf|belt|wallet|luggage|glasses|cushion|antivirus|app|range|tier|bundle|cabin|ferry|moisturi[sz]er|serum|palette|mascara|cleanser)(e?s)?
      (wrench|chino|legging|onesie|playset|headphone|earbud|soundbar|recliner|sectional|ottoman|fryer|cooker|hob|kayak|treadmill|smoothie|latte)(e?s)?
      (wrap|roll|sponge|tart|pudding|platter|blend|roast|gin|rum|lager|prosecco|merlot|spaniel|terrier|method|technique|workout|diet|font|print)s?
      (brand|make|model|product|flavou?r|colou?r|shade|style|design|pattern|variety|breed|plan|tariff|package|fund|scholarship|award|ira|seater)s?
      (magazine|catalog(ue)?|voucher|hamper|figure|puzzle|game|course|masterclass|recipe|special|combo|meal|bar|cake)s?`,
    works: `(novel|paperback|hardback|hardcover|audiobook|cookbook|biography|memoir|album|vinyl|song|playlist|concert|gig|tour|film|movie|musical)s?
      (opera|ballet|series|exhibition|exhibit|poster|print|painting|festival|event|author|artist|singer|band|starring|storm|hurricane|queen)s?
      (princess|podcast|documentary|tribute|symphony|concerto|matinee|retrospective|masterclass|statue|monument|trail|ship|loch|cape|king|prince)s?
      show set book dvd boxset lp play route line dock docks bay beach creek falls springs harbou?r pier gardens?`,
    finishes: `white black gr[ae]y blue red green pink beige navy brown yellow purple orange silver gold cream tan oak walnut pine leather velvet linen
      suede wool cotton denim steel wooden classic signed latest mini small double single corner vintage vegan frozen`,
    beforeThing: `bought buy buying order(ed|ing)? purchased? sell sells stock stocks return(ed|ing)? exchange wear(ing)? watch(ed|ing)? read(ing)? stream(ing)?
      rent(ed|ing)? play(ed|ing)? recommend ate tried do_you_(still_)?(have|do) we_(also_|still_|only_)?(have|do|offer) looking_for listen(ing)?_to
      (tickets?|seats?)_(for|to|to_see) (copy|copies|bottles?|case|box|pair|pack|slices?|glass|bunch|tub|jar|tin|performance|production|screening)_of
      (left|right|stop)_on aboard on_board outside opposite towards? exit_for (flight|train|bus|ferry|coach|fly|flying|flew|sail|sailing)_(to|from) (leaves?|departs?)_from`,
    afterThing: `(is_|are_)?(back_in_stock|in_stock|out_of_stock|sold_out|discontinued|on_sale|on_offer|showing|streaming) in_(a_)?(size|stock|xs|xl|medium|large)
      in_(white|black|gr[ae]y|blue|red|green|pink|navy|oak|walnut|leather|velvet|paperback|hardback) size costs? comes_(in|with) sails departs live`,
    beforePerson: `tell told remind(ed)? invited? expect(ing)? thank inform(ed)? notif(y|ied) e?mail(ed)? text(ed)? call ring phoned? messaged?
      give gave send bring owe paid met love love_from signed dear (leave|left)_(it|them)_with (gift|present|surprise)_for
      (shout|yell|swor|laugh|angry|mad)~_at (me|myself)_and little poor`,
    afterPerson: `and_(i|me) who (from|in|on|at)_(our|your_(team|office|staff)|(the_)?(accounts|sales|billing|support|reception|front_desk|hr|customer))
      (can|can't|cant|cannot|will|won't|wont|could|should)_(not_)?(see|come|meet|sign|pick|drive|travel|stay|join|visit|attend|collect|bring|grab|fetch|miss|make_(it|his|her)|call_you|be_(there|home|with|in|late|away|absent))
      (is|was|isn't|isnt|wasn't|wasnt)_(my|our|home|away|off_sick|ill|sick|unwell|born|absent|allergic|turning|coming|travell?ing|staying|flying|driving|picking|collecting|joining)
      (on|to)_(the|your|my)_(guest_|waiting_)?(list|booking|reservation) down_for (is_)?(marked|registered|enrolled) is_booked_(for|in) is_\\d+_years
      (pick|collect|grab|fetch)_(it|them) (just_)?needs (left|lost|has|had|broke|missed|needs|for)_(his|her) (sent|gave|bought|got)_(me|us) your_(first_name|last_name|surname)`,
    maybeAfterPerson: `(%[^e\\W]ed|ate|bought|broke|brought|built|chose|drank|drove|found|gave|got|had|hid|hit|kept|left|lost|made|met|put|saw|sent|sold|spilt|stole|threw|took|tore|wore|wrote)_(it|them|me|us|the|an?|my|our|his|her)`,
    maybeBeforePerson: `for with from to under by ask(ed)? contact(ed)? add(ed)? book(ed)? mov(e|ed) mark(ed)? register(ed)? enroll?(ed)? can could does
      pick(s|ing|ed)?_up collect(s|ing|ed)? drop(s|ping|ped)?_off sign(ed)?_up swap(ped)? includ(e|ed) (help|see)`,
    records: `(booking|reservation|account|order|appointment|file|application|claim)s? family household party wedding residence funeral`
  },
  months:
    'jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)? nov(?:ember)? dec(?:ember)?',
  words: {
    common: `a an the and or but if so as of to in on at by for from with without about into over near after before since until than then
      i me my mine we us our you your he him his she her it its they them their this that these those there here who what which when where why how
      is are was were be been am do does did don doesn didn isn wasn won have has had hasn can cannot could will would should must not no yes ok okay noon midnight
      please thanks thank sorry sure hi hello hey also just still now again already never always very too all any some both each other another same only
      today tomorrow yesterday tonight asap instead anymore because (mon|tues|wednes|thurs|fri|satur|sun)day(|s)
      get got need needs want like know think see go going let make take use call send ship keep keeps work works working help change reset
      wrong correct incorrect invalid valid expired missing required different fine good great right weak strong long short locked blocked lost null true false none
      empty unknown undefined forgotten broken secure safe case hard flash usb ssd wheel test disk paypal ups fedex dhl usps email support team customer
      economy business gold premium standard express size flight gate terminal seat page step row next last first one two three four five six seven eight nine eleven twelve more out up off back`,
    link: `number numbers no nr num is was s are be my the new old current now it id code to of as reads value set changed and or`,
    month: `january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec`,
    street: `street streets str road rd avenue ave boulevard blvd lane ln terrace crescent highway hwy parkway pkwy broadway expressway freeway turnpike mews
      strasse straße gasse weg allee platz straat laan vej gade gata gatan vei veien vegen vägen út útja utca tér rkp rakpart krt körút kapu pde tce cres`,
    maybeStreet: `st dr drive way close court ct place pl square sq circle cir trail loop alley plaza gardens grove hill park walk quay wharf heights ridge
      crossing pike path view rise green parade esplanade gate row cove point u pass`,
    streetBefore: `rue avenue boulevard chemin impasse quai allée via viale vicolo piazza piazzetta corso strada largo calle avenida avda av paseo plaza camino carretera carrer
      rua travessa praça alameda estrada ul ulica aleja trg cesta nám`,
    unit: `apt apartment suite ste flat unit floor fl building bldg room box postbox psc apo fpo dpo`,
    particle: `de del della di da do dos das du des la le les el al van von der den ter bin ibn z u v na nad am an im y e`,
    givenName: `james john robert michael william david richard joseph thomas charles christopher daniel matthew anthony donald steven stephen paul andrew joshua
      kenneth kevin brian george timothy ronald edward jason jeffrey ryan jacob gary nicholas eric jonathan larry justin scott brandon benjamin samuel gregory
      alexander patrick jack dennis jerry tyler aaron jose adam nathan henry peter kyle ethan noah liam oliver lucas harry luke simon martin philip sean tom mike
      dave chris alex sam ben joe bob jim steve mary patricia jennifer linda elizabeth barbara susan jessica sarah sara karen lisa nancy betty margaret sandra ashley
      kimberly emily donna michelle carol amanda melissa deborah stephanie rebecca sharon laura cynthia amy angela anna anne brenda pamela emma nicole helen samantha
      katherine kate christine rachel carolyn janet catherine maria heather diane ruth julie julia olivia sophia sofia sophie isabella mia ava amelia hannah lucy
      jane alice chloe natalie lauren megan carlos juan luis miguel pedro antonio marco giovanni pierre jean marie hans lars erik jan ivan olga elena natalia
      mohamed mohammed muhammad ahmed ali omar hassan yusuf fatima aisha raj priya amit rahul wei chen mei yuki hiroshi`,
    healthDetail: `type stage grade chronic acute severe clinical major terminal metastatic gestational rheumatoid multiple cystic ulcerative breast lung prostate skin
      colon bowel brain ovarian cervical pancreatic thyroid blood bone kidney liver heart knee hip back pain sleep peanut nut disease disorder syndrome positive infection`,
    you: `your you`,
    ambiguous: `via largo plaza corso camino`,
    certainUnit: `apt suite postbox psc apo fpo dpo`,
    copula: `is was`,
    my: `my`,
    conjunction: `and but`,
    advice: `if can may should could`,
    guidance: `dose doses dosage* dosing mg mcg ml iu milligram* tablet(|s) capsule(|s) pill(|s) puff(|s) taken treats symptom(|s) effects
      contraindicat* interact(|s|ion|ions) pharmacist leaflet adults units daily twice bedtime`,
    echo: `noted noting mention(ed|ing) told said shared sharing sorry considering diagnosed recorded his her`,
    towards: `to`,
    message: `sms text texted sent received got verification verify login`,
    determiner: `the a an my your our their his some these those any large medium`,
    venue: `airport station hospital clinic wing ward centre center hall hotel inn suites resort theatre theater stadium arena museum gallery library school college university
      park square bridge tunnel crossing mall market quarter plaza tower building house lounge terminal restaurant venue bar grill cafe café pharmacy bank store branch church
      cathedral memorial international airlines airways express collection edition st saint san santa fort port lake mount
      inc ltd llc plc corp energy air motors island casa villa chateau`,
    vehicle: `car cars van vehicle* truck motorbike motorcycle scooter parking parked toll tow towed driving toyota honda nissan mazda hyundai kia ford vauxhall opel peugeot
      renault citro(e|ë)n fiat skoda škoda volkswagen vw audi bmw mercedes volvo tesla subaru suzuki lexus jeep chevrolet chevy dacia porsche`,
    personVerb: `told asked lives lived wants wanted phoned rang booked bought ordered paid signed forgot spoke thinks knows uses turns turned moved died passed flies travels
      wakes drives drove picks collects might here speaking reports emailed texted messaged gave prefers complained promised mentioned agreed`,
    request: `please pls need needs enter provide send give tell type share confirm verify choose pick read spell require required leave`,
    filler: `hang hold wait sec second moment minute min mins sure yeah okey okie yep yup ya nope nah um uh erm hmm oh ah well actually officially rather prefer anonymous skip nevermind never
      idk dunno dont cant wont im ive id ill its thats whats u ur pls plz thx ty ta lol btw myself self mine same above below checking check looking look find remember forgot
      real person human bot agent done cool brilliant perfect lovely nothing nobody someone anyone everyone whatever either neither maybe probably think put spelled spelt
      called named maiden married middle though tho course stop cancel later private mate guys buddy pal folks
      (is|are|was|were|does|did|has|have|had|could|would|should|ai)nt theres heres wheres whos hes shes youre theyre youve weve theyve youll gonna wanna gotta kinda checkin checkout signup
      clue idea recall unsure alot gunna dang omg ugh wtf huh meh nvm tbh lmao haha oops whoops hiya yo aye itll thatll theyll typing typer online`,
    pronoun: `he she him his her hers hes shes`,
    weekday: `(mon|tues|wednes|thurs|fri|satur|sun)day(|s) mon tue tues wed thu thur thurs fri sat sun`,
    preposition: `at to on in from of by for with`,
    joiner: `and or`,
    never: `never`,
    which: `which what`,
    keyIn: `try use enter(|s|ed|ing) typ(e|es|ed|ing) press(|es|ed|ing) punch(|es|ed|ing)`,
    fresh: `new temporary`,
    by: `by`,
    travel: `go going get getting travel* ride drive driving walk* direction(|s) route bus train taxi cab uber lyft flight(|s) fly flying depart* headed heading trip`,
    streetName: `main center centre central broadway market first second third fourth fifth sixth seventh eighth ninth tenth`
  },
  numbers: `zero|oh|nought one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen`,
  spoken: { pause: `um umm uh uhh uhm er erm ah hmm sorry then dash hyphen`, dot: `dot` },
  measures:
    '[$€£¥%]|usd|eur|euros?|gbp|dollars?|bucks|pounds?|cents?|[ap]\\.?m|[mk]g|ml|[kcm]m|[gtm]b|lbs?|oz|ft|inch(?:es)?|miles?|min(?:ute)?s?|hours?|(?:business )?days?|nights?|weeks?|months?|years?|people|items?|pcs|points|times|stars?|bed(?:room)?s?|bath(?:room)?s?|tickets?',
  endings: {
    familyName: 'sson|[dlnr]sen|ova|[^t]ov|yev|ski|ska|enko|dóttir|[dnlrmu]ez|vich|vič|berg|ström|qvist|mann',
    state: 'ed|ing|ly|ble',
    street:
      'stra(?:ss|ß)e|str|gasse|weg|allee|platz|damm|straat|laan|plein|gracht|dreef|vej|gade|stræde|gatan?|vägen|gränd|veien|vegen|vei|vegur|braut|stræti',
    health:
      '..itis|..(?<!acad|boh)a?emia|(?:ph|cin|arc|el|ast|li|en)oma|..(?<!diagn|progn|osm|hypn|symbi|metamorph)osis|ectomy|.algia|[or]opathy|plegia|oxetine|azepam|alopram|traline|astatin|[io]pril|sartan|[iu]mab'
  },
  phoneRegions: ['GB'],
  // German and Swedish form the possessive in the same way.
  // Tickets join a title to the given name: OKORO/NGOZIMRS.
  inflect: (name) => ['s', 'mr', 'mrs', 'ms', 'miss', 'mstr'].map((ending) => name + ending),
  uninflect: (word) => (/[^s]s$/.test(word) ? [word.slice(0, -1)] : [])
}
