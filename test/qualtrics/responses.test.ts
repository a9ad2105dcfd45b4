import { expect, test } from "vitest";
import { readFieldValues } from "../../src/qualtrics/responses.js";

const read = async (lines, wanted = ["price", "absent"]) => {
  const { rows, columns } = await readFieldValues({ name: "r.csv", bytes: Buffer.from(lines.join("\n")) }, wanted);
  return { rows, ...Object.fromEntries(columns) };
};
const ids = (...names) => names.map((name) => `"{""ImportId"":""${name}""}"`).join();
const TAGS = "Status,DistributionChannel,price";
const TEXTS = "Response Type,Distribution Channel,price";
const IDS = ids("status", "distributionChannel", "price");

test.each([[[TAGS]], [[TAGS, TEXTS]], [[TAGS, IDS]], [[TAGS, TEXTS, IDS]]])(
  "a field is read below the headings %j, without previews, tests and spam",
  async (headings) => {
    const rows = ["0,email,$5", "1,email,a", "Spam,email,b", "0,test,c", "IP Address,email,", ...headings, "4,qr, $7"];
    expect(await read([...headings, ...rows])).toEqual({ rows: 3, price: ["$5", "", "$7"] });
  },
);

test("the oldest exports name their status in the second row", async () => {
  const lines = ["V1\tV7\tprice", "ResponseID\tStatus\tprice", "R_1\t0\t5", "R_2\t1\t6"];
  expect(await read(lines)).toEqual({ rows: 1, price: ["5"] });
});

test("a question with a field's heading is told apart by its import id, or else by coming first", async () => {
  expect(await read(["price,price", ids("price", "QID1"), "field,answer"])).toEqual({ rows: 1, price: ["field"] });
  expect(await read(["Status,price", ids("status", "QID1"), "0,answer"])).toEqual({ rows: 1 });
  expect(await read(["price,price", "1,2"])).toEqual({ rows: 1, price: ["2"] });
});

test("a row whose cells have shifted is refused", async () => {
  await expect(read([TAGS, "0,email,5", "0,email,1,000"])).rejects.toThrow("r.csv: row 3 has 4 cells under 3 headings");
});
