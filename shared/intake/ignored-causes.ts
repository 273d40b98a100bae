const FROM_API = "through the API";

/** Why a valid row may have no effect, or not the one that it seems to have, and how to get the intended one. */
export const IGNORED_CAUSES = {
  "erased-user": {
    what: "had no effect, since the user was erased or merged into another",
    advice:
      "give a returning person a new id, or a merged one the id that they were merged into, and import with --replace",
  },
  guest: {
    what: "had no effect, since files can't add to a guest",
    advice: "merge the guest into a user, and give the rows that user's id",
  },
  "deleted-place": {
    what: `had no effect, since the place was deleted ${FROM_API}`,
    advice: "PUT /v1/places/{id} brings the place back, with all that names it",
  },
  "deleted-list": {
    what: `had no effect, since the list was deleted ${FROM_API}`,
    advice: "PUT /v1/lists/{id} brings the list back, or give it a new id",
  },
  edited: {
    what: `repeated what earlier files said, and left an edit made ${FROM_API} as it is`,
    advice: `to undo the edit, make another ${FROM_API}`,
  },
  outranked: {
    what: `had no effect, since what the user wrote ${FROM_API} outranks files`,
    advice: "change it through the routes under /v1/users/{id}",
  },
  superseded: {
    what: "of the backup had no effect, since the city has a later change to the same thing",
    advice: `to go back to the older value, write it ${FROM_API}`,
  },
  "deleted-activity": {
    what: `had no effect, since the user deleted their activity there ${FROM_API}`,
    advice: "only rows dated after the deletion count; POST an earlier one to bring it back",
  },
  "smaller-count": {
    what: "replaced a larger count of visits without a time",
    advice: "a count is the total so far, so import totals, or give each visit a time",
  },
};
export type IgnoredCause = keyof typeof IGNORED_CAUSES;
