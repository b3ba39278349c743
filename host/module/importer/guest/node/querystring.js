import { parse, stringify } from "fast-querystring";

export default { parse, stringify, decode: parse, encode: stringify, escape: encodeURIComponent, unescape: decodeURIComponent };
