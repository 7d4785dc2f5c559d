/** Given names that the generated lists lack, most of them because they are also everyday Finnish or Swedish words. */
export const MORE_RARE_NAMES: string = `aamu aarre aava ahti aito ansa armas aura halla hehku heimo helmi hiili hilla hohto ilo ilta into
jalo kaiho kaino kaisla kajo kanerva kastehelmi kataja kauko kide kielo kirsikka kuisma kukka kuura kuutti kuutar lahja laine
lemmikki lempi lilja loimu lumi lumikki manteli marja meri mesi mielikki minttu muisto myrsky naava neva nietos nuppu oiva oka
onni orvokki otava otso paju pihla pihlaja pilvi pisara pouta puro pyry rauha routa ruska ruusu saaga sade sarastus satu
sini sirkka sisko sisu sointu sulo sumu suvi syksy säde sävel taika taimi taisto taito talvi talvikki tarmo terho toivo touko tuike
tuisku tuomi tuuli tyyne tyyni tähti unelma urho usko usva utu vadelma valo vanamo varpu veikko veli vesa vieno vilja
virta virva voima voitto vuokko ylermi björn bror dag liv saga sol sten stig tindra tora ulv varg vide vilde ylva`
