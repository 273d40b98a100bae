/** The words of opening hours in English, Chinese, Japanese and Korean, each with OpenStreetMap's word for it. */

type Phrase = [RegExp, string | ((match: string, ...groups: string[]) => string)];

export const WEEKDAYS = ["Mo", "Tu", "We", "Th", "Fr", "Sa", "Su"];
const ALL_DAY = " 00:00-24:00 ";

/** Replaces each letter that stands for a weekday, from Monday to Sunday. */
const weekdaysBy = (letters: string) => (text: string) =>
  text.replace(
    new RegExp(`[${letters}]`, "g"),
    (letter) => ` ${WEEKDAYS[Math.min(letters.indexOf(letter), 6)]} `,
  );

const HAN_DIGITS = "一二三四五六七八九";
/** 十二 is 12, and 二十 is 20. */
function hanNumber(text: string): string {
  const digit = (letter: string) => HAN_DIGITS.indexOf(letter.replace(/[兩两]/, "二")) + 1;
  const [tens, ones] = text.split("十");
  return String(ones === undefined ? digit(tens) : 10 * (tens ? digit(tens) : 1) + (ones ? digit(ones) : 0));
}

const CLOCK = String.raw`\s*(\d\d?(?::\d\d)?)`;

const TIMES: Phrase[] = [
  [/(?<!\d ?):/g, " : "],
  [/[~〜‐‑–—―−至到]|から|부터|\b(?:to|through|thru|until|till)\b/gi, "-"],
  [/(?<=[\d時分])ー/g, "-"],
  [/(?:open )?(?:24 ?(?:hours|hrs)|^24 ?h$|all day)\b|24\s*(?:小時|小时|時間|시간)|全天候?|終日/gi, ALL_DAY],
  [/[一二兩两三四五六七八九十]{1,3}(?=[時时點点])/g, hanNumber],
  [
    /(\d\d?)\s*[時时點点시](?:\s*(\d\d?)\s*[分분]|\s*([半반]))?/g,
    (_, hour, minute = "00", half) => `${hour}:${half ? "30" : minute.padStart(2, "0")}`,
  ],
  // These languages put "pm" before a time, so the one in 4:00-下午9:00 doesn't reach back to 4:00.
  [/(?<![\d午上晨間间夜後前전후]\s*)\d:\d\d\s*-\s*(?=下午|晚|午後|오후)/g, "0$&"],
  [/(?:晚上|晚間|晚间|深夜|午夜|밤)\s*12(:\d\d)?/g, " 12$1am"],
  [new RegExp(`(?:上午|中午(?=\\s*11)|早上|清晨|凌晨|深夜|午前|오전|새벽)${CLOCK}`, "g"), " $1am"],
  [new RegExp(`(?:中午|下午|傍晚|晚上|晚間|晚间|午後|오후|밤)${CLOCK}`, "g"), " $1pm"],
  [/(?<![\d:]\s?)\b([ap])\.?m\.?\s*(\d\d?:\d\d)/gi, "$2$1m"],
  [/(?:翌日?|次日|隔日|익일)\s*(?=\d)/g, ""],
  [/(?<=\d[ap])\b(?!\.m)/gi, "m"],
  [/(?:12 ?)?\bnoon\b/gi, "12pm"],
  [/(?:12 ?)?\bmidnight\b/gi, "12am"],
  [/\b(\d\d?) ?h ?(\d\d)?\b/g, (_, hour, minute = "00") => `${hour}:${minute}`],
  [/\b([01]\d|2[0-3])([0-5]\d) ?- ?([0-2]\d)([0-5]\d)\b/g, "$1:$2-$3:$4"],
];

const ENGLISH_DAY = /\b(mon|tues?|wed(?:nes|s)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:days?)?\b\.?/gi;
const osmDay = (day: string): string => day[0].toUpperCase() + day[1].toLowerCase();
export const withOsmDays = (text: string): string => text.replace(ENGLISH_DAY, osmDay);

const DAYS: Phrase[] = [
  [ENGLISH_DAY, (day) => ` ${osmDay(day)} `],
  [/\b(?:daily|every ?day|7 days(?: a week)?)\b|每[日天]|毎日|매일/gi, " Mo-Su "],
  [/\bweekdays\b|平日|工作日|평일/gi, " Mo-Fr "],
  [/\bweekends?\b|[週周]末|주말/gi, " Sa-Su "],
  [
    /\b(?:public |bank )?holidays?\b|國定例?假日|法定[节節]?假日|[节節]假日|公眾假期|祝祭?日?|공휴일/gi,
    " PH ",
  ],
  [/例?假日/g, " Sa-Su PH "],
  // 週一, and the shorter forms that follow it in 週一至五 and 週六、日.
  [
    /(?:[週周]|星期|禮拜|礼拜)[一二三四五六日天](?:\s*[-、,]?\s*[一二三四五六日])*/g,
    (days) => weekdaysBy("一二三四五六日天")(days.replace(/[週周]|星期|禮拜|礼拜/, "")),
  ],
  // A number before 月, 日, 월 or 일 makes it a date.
  [
    /(?<![\d第])[月火水木金土日]+(?:曜日?)?/g,
    (days) => weekdaysBy("月火水木金土日")(days.replace(/曜日?/, "")),
  ],
  [/(?<!\d)[월화수목금토일]+(?:요일)?/g, (days) => weekdaysBy("월화수목금토일")(days.replace("요일", ""))],
];

const CLOSURES: Phrase[] = [
  // "Open as usual on holidays", and closures at the new year, whose dates we lack. The weekly rule holds without them.
  [/[如若]?[逢遇][^,;。()\n]*照常開[放館園]/g, ""],
  [
    /[、,及與和暨・](?:每年)?(?:[農农][曆历]|除夕|春[節节]|假期|大年|初[一二三四五]|年末年始|설날|추석)+/g,
    "",
  ],
  // "Never closed"
  [/(?:全年|年中)?[無无]休|(?:公休|定休|休館)日?[\s:]*(?:[無无]|なし)|연중\s?무휴/g, ""],
  [
    /\bclosed\b|(?:公休|定休|休[館馆園园業息]|[閉闭][館馆])日?|休み|不[開开]放|(?:정기\s?)?휴[무관]일?/gi,
    " off ",
  ],
];

/** Headings and small words that add nothing. */
const FILLERS =
  /\b(?:open(?:ing)?|hours|from|on|and)\b|(?:[開开]放|營業|营业|営業|開[館園]|參觀|服務)(?:時間|时间)?|(?:영업|운영|관람)\s?시간|まで|까지|매주|毎週|(?<=[\dm])[起止]|[每從从自及和暨與与為为は&、・]/gi;

const PHRASES: Phrase[] = [...TIMES, ...CLOSURES, ...DAYS, [FILLERS, " "]];

/** Words that the table lacks stay as they are. */
export const withOsmWords = (text: string): string =>
  PHRASES.reduce(
    (result, [pattern, word]) =>
      typeof word === "string" ? result.replace(pattern, word) : result.replace(pattern, word),
    text,
  );
