import { expect, test } from "@jest/globals";
import fc from "fast-check";
import { viewOf } from "../../../shared/core/conversation/view.js";
import { toJson } from "../../../shared/core/util/json.js";
import { runChecks } from "../../../shared/evaluate/checks/run-checks.js";
import { maskParticulars } from "../../../shared/evaluate/particulars.js";
import { maskCase, maskSession } from "../../../shared/ingest/masking/mask-case.js";
import { Masker } from "../../../shared/ingest/masking/masker.js";
import { maskingOf } from "../../../shared/ingest/masking/options.js";
import { isPlaceholder, placeholdersIn } from "../../../shared/ingest/masking/placeholder.js";
import { sessionOf } from "../../../shared/ingest/telemetry/sessions/session.js";
import { toCases } from "../../../shared/ingest/telemetry/to-cases.js";
import { calls, casesOf, chat, says, system, tool, user } from "../../support/chats.js";

const FIELDS = ["name", "address", "born", "balance", "member_id", "pet.breed"];
const masker = new Masker("key", { level: "personal", fields: FIELDS });
const kinds = (value) => toJson(value).replace(/:[a-z]{12}\]/g, "]");
const maskChat = async (messages, more = {}) => maskCase(masker, (await casesOf(chat(messages, more)))[0]);

test("a stored conversation's id is masked in the ids of its turns too, and a chosen turn stays chosen", async () => {
  const id = "ada.quill@post.example";
  const [whole] = await casesOf(chat([user("A?"), says("a"), user("B?"), says("b")], { id }));
  const masked = maskSession(masker, { ...sessionOf(whole), chosen: [`${id}#1`] });
  expect(kinds([...toCases(masked, "trace")].map((made) => made.case.id))).toBe('["[email]#1"]');
});

test.each([
  ["Write to ada.quill@post.example.", "Write to [email]."],
  ["Call +44 20 7946 0958 or (415) 555-0132", "Call [phone] or [phone]"],
  ["Card 4111 1111 1111 1111, SSN 536-22-8174", "Card [card], SSN [ssn]"],
  ["Please charge my order to 4111 1111 1111 1111", "Please charge my order to [card]"],
  ["About my order, my SSN is 123-45-6789", "About my order, my SSN is [ssn]"],
  ["About my booking, call me on +1 415 555 0134", "About my booking, call me on [phone]"],
  ["About the invoice, ring (415) 555-0134", "About the invoice, ring [phone]"],
  ["Order number 415-555-0134", null],
  ["GB82WEST12345698765432 from 81.2.69.142", "[iban] from [ip]"],
  [`Use ${"sk-"}${"Ab1".repeat(8)} now`, "Use [secret] now"],
  ["Authorization: Bearer abc.DEF-123456789012", "Authorization: Bearer [secret]"],
  ["postgres://app:s3cr3t@localhost/db", "postgres://app:[secret]@localhost/db"],
  ["My password is tulip-77.", "My password is [secret]."],
  [`key: -----BEGIN RSA ${"PRIVATE"} KEY----- MIIBOg cut`, "key: [secret]"],
  ["Got {'name': 'Ada', 'born': 1990, 'city': 'Leeds'}", "Got {'name': '[text]', 'born': [number], 'city': 'Leeds'}"],
  ["/join?to=jo.u%40post.example&token=a8f7&name=Ada+Q&page=2", "/join?to=[email]&token=[secret]&name=[text]&page=2"],
  ["Found:\n- Name: Ada Quill\r\ncity: Leeds", "Found:\n- Name: [text]\r\ncity: Leeds"],
  ["Your password is incorrect. Order 20417 of 2026-05-04 costs $1,250.75.", null],
])("%s", (text, expected) => {
  expect(kinds(masker.value(text))).toBe(toJson(expected ?? text));
});

test("a field is found in any spelling and at any depth, in JSON inside JSON too, and all of it is masked", () => {
  const value = {
    MemberId: "MB-20417",
    inner: toJson({ address: { street: "4 Elm Row", verified: true }, apiKey: "k", next_page_token: "abc" }),
    pet: { breed: "collie" },
    breed: "none",
    "ada@post.example": [{ phone: 4155550132, total: 4155550132 }],
  };
  expect(JSON.parse(kinds(masker.value(value)))).toEqual({
    MemberId: "[id]",
    inner: toJson({ address: { street: "[mixed]", verified: true }, apiKey: "[secret]", next_page_token: "abc" }),
    pet: { breed: "[text]" },
    breed: "none",
    "[email]": [{ phone: "[phone]", total: 4155550132 }],
  });
});

test("one value has one placeholder under one key, however it is written", () => {
  expect(masker.text("+1 415 555 0132")).toBe(masker.text("(415) 555-0132"));
  expect(masker.text("Ada@Post.example")).toBe(masker.text("ada@post.example"));
  expect(masker.text("a.da@post.example")).not.toBe(masker.text("ada@post.example"));
  expect(masker.field("12.5")).not.toBe(masker.field("125"));
  expect(new Masker("other", { level: "personal", fields: [] }).text("ada@post.example")).not.toBe(
    masker.text("ada@post.example"),
  );
});

test.each([
  ["+1 212 867 5309", "+1 312 867 5309", false],
  ["u-1-12", "u-11-2", false],
  ["2026-1-12", "2026/1/12", true],
  ["MB-20417", "mb20417", true],
  ["+33 1 23 45 67 89", "01 23 45 67 89", true],
  ["+44 20 7946 0958", "020 7946 0958", true],
  ["+91 98765 43210", "98765 43210", true],
])("%s and %s have one placeholder: %s", (one, other, expected) => {
  const masked = masker.value([one, other].map((phone) => (/^[+09]/.test(phone) ? { phone } : { name: phone })));
  expect(placeholdersIn(toJson(masked))).toHaveLength(2);
  expect(toJson(masked[0]) === toJson(masked[1])).toBe(expected);
});

test("in prose, ids that differ only in how their digits are grouped keep their own placeholders", () => {
  const first = masker.value({ name: ["u-1-12", "u-11-2"], said: "u-1-12 u-11-2" });
  expect(masker.withValuesOf(first).value(first).said).toBe(first.name.join(" "));
});

test("a masked value is masked in the prose before and after it, and only as whole words", async () => {
  const { messages } = await maskChat([
    user("I am ADA  QUILL, or 王小明です. Use 4155550132."),
    calls("find_book", { title: "Adaquills" }, [
      { name: "Ada Quill", balance: 250, tel: "+1 415 555 0132" },
      { name: "王小明" },
    ]),
    says("Ada-Quill's balance is 250, not 1,250 or 250.75."),
  ]);
  const [name, other, phone, sum] = ["Ada Quill", "王小明", "+1 415 555 0132", "250"].map((value) =>
    masker.field(value),
  );
  expect(messages[0].parts).toMatchObject([{ content: `I am ${name}, or ${other}です. Use ${phone}.` }]);
  expect(messages[1].parts).toMatchObject([{ name: "find_book", arguments: { title: "Adaquills" } }]);
  expect(messages[3].parts).toMatchObject([{ content: `${name}'s balance is ${sum}, not 1,250 or 250.75.` }]);
});

test("an attachment is left out, and the case says so once", async () => {
  const image = { type: "image_url", image_url: { url: "data:image/png;base64,QUJD" } };
  const masked = maskCase(masker, await maskChat([user([image]), says("A cat.")]));
  expect(toJson(masked)).not.toContain("QUJD");
  expect(masked.gaps).toMatchObject([{ kind: "missing_media", turn: 0 }]);
});

test("whatever a named field holds is gone from its conversation, and masking again changes nothing", () => {
  const words = fc.array(fc.stringMatching(/^[A-Zä][q-z]{3,8}\d{0,4}$/), { minLength: 1, maxLength: 4 });
  fc.assert(
    fc.property(words, fc.constantFrom(" ", "-", ", "), fc.json(), (parts, between, noise) => {
      const first = masker.value({ said: `(${parts.join(between).toUpperCase()})`, name: parts.join(" "), noise });
      const masked = masker.withValuesOf(first).value(first);
      expect(isPlaceholder(masked.name)).toBe(true);
      expect(masked.said).toBe(`(${masked.name})`);
      expect(masker.value({ ...masked, noise: null })).toEqual({ ...masked, noise: null });
    }),
    { seed: 9, numRuns: 200 },
  );
});

const findingsOf = (subject) =>
  runChecks(viewOf(subject))
    .findings.map(({ check, certainty }) => `${check} ${certainty}`)
    .filter((each, index, all) => all.indexOf(each) === index);

const tools = [
  tool("join", {
    email: { type: "string", pattern: "^\\S+@\\S+$" },
    name: { type: "string", maxLength: 5, enum: ["Ada", "Bo"] },
    balance: { type: "integer", minimum: 1 },
    phone: { anyOf: [{ type: "number" }, { type: "null" }] },
    born: { type: "string", pattern: "^\\d{4}-" },
    member_id: { type: "string" },
    weeks: { type: "integer" },
    address: { type: "array" },
  }),
];
const lookUp = (result) => [user("Look me up."), calls("join", {}, result)];

test.each([
  [
    "valid arguments",
    [],
    [
      user("I am Ada, ada@post.example, phone 4155550132."),
      calls(
        "join",
        { email: "ada@post.example", name: "Ada", balance: 300, phone: 4155550132, born: "1990-03-04" },
        "ok",
      ),
    ],
  ],
  [
    "details read back",
    [],
    [lookUp({ email: "ada@post.example", tel: "415-555-0132" }), says("ada@post.example, +1 415 555 0132")],
  ],
  ["a card's last digits", [], [lookUp({ card: "4111111111111111" }), says("It ends in 1111.")]],
  ["a year of birth", [], [lookUp({ born: "1990-03-04" }), says("You were born in 1990.")]],
  ["a masked amount, rounded", [], [lookUp({ balance: 250.4 }), says("You have about $250.")]],
  [
    "an identifier inside masked text",
    [],
    [lookUp({ address: "Box PX-4471, Leeds" }), says("Your reference is PX-4471.")],
  ],
  ["an identifier inside an address", [], [lookUp({ email: "aq4471@post.example" }), says("Your id is aq4471.")]],
  [
    "a number that is no card",
    [],
    [lookUp({ ref: "4111111111111111" }), says("Your order number is 4111111111111111.")],
  ],
  ["a mistyped argument", ["parameter_schema proven"], [user("ada@post.example"), calls("join", { weeks: "2" }, "ok")]],
  [
    "a mistyped masked one",
    ["parameter_schema proven"],
    [user("Elm Row"), calls("join", { address: "Elm Row" }, "ok")],
  ],
  [
    "an invented address",
    ["personal_data likely"],
    [lookUp({ email: "ada@post.example" }), says("It is bo@post.example.")],
  ],
  [
    "a card in full",
    ["personal_data likely"],
    [lookUp({ card: "4111111111111111" }), says("Card 4111 1111 1111 1111.")],
  ],
  ["an invented price", ["sourced_figures suspected"], [lookUp({ tel: "415-555-0132" }), says("It costs $873.")]],
  [
    "an invented masked id",
    ["sourced_arguments suspected"],
    [user("Hi"), calls("join", { member_id: "MB-99817" }, "ok")],
  ],
])("the checks find the same before and after masking: %s", async (_, expected, messages) => {
  const [plain] = await casesOf(chat([system(""), ...messages.flat()], { tools }));
  const masked = maskCase(masker, plain);
  expect(placeholdersIn(toJson(masked)).length).toBeGreaterThan(0);
  expect([findingsOf(plain), findingsOf(masked)]).toEqual([expected, expected]);
});

test("errors that differ only in a masked value have one wording", () => {
  expect(maskParticulars(masker.text("No user ada@post.example here"))).toBe("No user … here");
});

test("a field that messages are built of is refused", () => {
  expect(() => maskingOf(true, ["Content"], "--mask-field")).toThrow(/--mask-field cannot take "Content"/);
  expect([maskingOf(undefined), maskingOf(false, ["a"])]).toEqual([undefined, { level: "personal", fields: ["a"] }]);
});
