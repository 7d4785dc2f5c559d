import type { Language } from './language.js'

export const en: Language = {
  cues: {
    card: `card, cards, cc, ccn, pan, visa, mastercard, master card, amex, american express, maestro, discover, diners, jcb,
      unionpay, creditcard, cardnumber, debit`,
    account: `iban, bank account, (checking|savings|current) account, account (number|no|num), acct, routing, sort code`,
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
      loyalty, loyalty card, fedex, usps, dhl, dpd, ups, member*, customer (number|no), (promo|promotional|discount|coupon|voucher|error|status|product|booking|tracking|zip|postal|post|area|country|item|reference|gift|gift card|qr|bar|exit) code,
      error, amount, total, price, balance, timestamp, created, updated, ts, trace*, hash, sha*, commit, idempotency key`,
    version: `version, ver, v, firmware, build, release, update, app, chrome, ios, android, driver, section, clause`,
    password: `password*, passwd, pwd, pw, pass, passphrase, passcode, secret, token, apikey, (api|access|secret|private|license|licence|auth) key,
      my key, credential*, session id, sessionid, cookie`,
    secretWord: `security answer, maiden name, memorable word, (seed|recovery) phrase, (set|changed|change) (my|the) password to`,
    pin: `pin, cvv, cvv2, cvc, cvc2, csc, otp, totp, 2fa, mfa, passcode, digits on the back, (3|three) digits,
      (security|verification|sms|login|access|auth|authentication|one time|door|gate|backup|recovery|pin|reset) code`,
    code: `code`,
    number: `number, numbers`,
    address: `address, addresses, address1, address2, addr, line1, line2, (live|lives|lived|living|reside|staying) (at|in|on), moved to, moving to,
      located (at|on|in), location is, corner of, street`,
    place: `(is|are|it's|they're|me|it|stop|place|happening|found|be) (at|on), (ship|shipped|send|sent|deliver|delivered|return|mail|taxi|cab|ride|it|refers|go|going) to`,
    name: `my name is, my name's, my (full|first|last) name is, (first|last|full|given|family|middle|customer|holder|passenger|recipient|guest|contact) name,
      firstname, lastname, fullname, surname, cardholder, name on the (card|booking|account|order|ticket|reservation)`,
    person: `name, i'm, i am, im, this is, it's, mr, mrs, ms, miss, dr, prof, dear, hi, hello, hey, regards, sincerely, signed, named, named (him|her), name of, passenger*,
      recipient, attn, under, patience, thank you, pulled up for, belongs to, by the name of, meet,  speak (to|with), spoke (to|with), talked to, directed by, written by, ask for,
      my (wife|husband|son|daughter|kid|child|friend|mother|father|mom|dad|partner|brother|sister|colleague)`,
    health: `cancer, cancers, tumo(r|ur|rs|urs), diabet*, prediabet*, asthma*, hiv, hepatitis, epilep*, seizure*, depression, depressive, anxiety, bipolar, schizo*,
      ptsd, adhd, ocd, copd, ibs, pcos, als, std, autis*, asperger*, dementia, alzheimer*, parkinson*, crohn*, lupus, celiac, coeliac, eczema, migraine*,
      hypertension, (high|low) blood pressure, high cholesterol, heart (attack|disease|failure|condition|surgery), (a|mini) stroke, (kidney|liver|renal) (disease|failure|stones),
      arrhythmia, fibrillation, angina, pacemaker, pregnan*, miscarri*, abortion, ivf, infertil*, c section, postpartum, chemo*, radiotherapy, radiation therapy, dialysis,
      transplant, surgery, amput*, covid*, coronavirus, pneumonia, herpes, syphilis, chlamydia, gonorrh*, anorexi*, bulimi*, eating disorder, panic (attack|attacks|disorder),
      suicidal, self harm, alcoholism, addiction, rehab, overdose, insomnia, apnea, apnoea, allergy, allergies, anaphyla*, hernia, ulcer*, gout, concussion, fracture*,
      (broken|broke my|broke his|broke her|sprained my) (leg|arm|hip|ankle|wrist|rib|foot|hand|back), (have|has|with) (ms|tb|aids|ibd|ckd|gerd), wheelchair user,
      hearing loss, blindness, schizophreni*, psychiatric, mental (illness|breakdown), thyroid, depressed, allergic, (on|take|taking) lithium, (hip|knee) replacement, epipen, inhaler, stillbirth, biopsy, endometri*, obesity, vertigo, tinnitus, sciatica, aneurysm, embolism, sickle cell, lyme, paraly*, palsy, down syndrome, dyslexi*, disability, hypothyroid*, hyperthyroid*, measles, chickenpox, shingles, malaria, sepsis, influenza, the flu,
      melanoma, glaucoma, cataract*, insulin, metformin, ozempic, warfarin, levothyroxine, antidepress*, antipsychot*, antiretrovir*, prozac, zoloft, lexapro, xanax, adderall, ritalin, methadone,
      suboxone, oxycodone, tramadol, gabapentin, methotrexate, prednis*, truvada, tamoxifen, lamotrigine`,
    diagnosis: `diagnosed (with|as), diagnosis, suffer(|s|ing|ed) from, positive for, treated for, treatment for, allergic to, medication for, medical condition,
      in (|the )hospital (with|for), hospitali(s|z)ed (with|for), been prescribed, was prescribed, prescribed me`,
    neutral: `(email|e mail|mail|ip|web|mac|wallet) address, phone (case|charger|holder|model), smart phone, (sd|memory|sim|graphics) card, boarding pass, (day|season|bus) pass, in order, in case,
      (product|item|file|brand|company|tool|event|alarm|user|hotel) name, the name, secret santa, great depression, tropic of cancer, cancer research, social media, san jose, charles de gaulle, passenger (details|information|count),
      michael kors, tom ford, hugo boss, paul smith, john (lewis|deere), marc jacobs, kate spade, steve madden, dr (martens|pepper), (page|next|max|input|output) token`
  },
  words: {
    common: `a an the and or but if so as of to in on at by for from with without about into over near after before since until than then
      i me my mine we us our you your he him his she her it its they them their this that these those there here who what which when where why how
      is are was were be been am do does did don doesn didn isn wasn won have has had hasn can cannot could will would should must not no yes ok okay noon midnight
      please thanks thank sorry sure hi hello hey also just still now again already never always very too all any some both each other another same only
      today tomorrow yesterday tonight asap instead anymore because monday tuesday wednesday thursday friday saturday sunday
      get got need needs want like know think see go going let make take use call send ship keep keeps work works working help change reset
      wrong correct incorrect invalid valid expired missing required different fine good great right weak strong long short locked blocked lost null true false none
      empty unknown undefined forgotten broken secure safe case hard flash usb ssd wheel test disk paypal ups fedex dhl usps email support team customer
      economy business gold premium standard express size flight gate terminal seat page step row next last first one two three more out up off back`,
    link: `number numbers no nr num is was s are be my the new old current now it id code to of as reads value set changed and or`,
    month: `january february march april may june july august september october november december jan feb mar apr jun jul aug sep sept oct nov dec`,
    street: `street streets str road rd avenue ave boulevard blvd lane ln terrace crescent highway hwy parkway pkwy broadway expressway freeway turnpike mews
      strasse straße gasse weg allee platz straat laan vej gade gata gatan vei veien vegen vägen út útja utca tér rkp rakpart krt körút kapu`,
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
    message: `sms text texted sent received got verification verify login`
  },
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
  phoneRegions: ['GB']
}
