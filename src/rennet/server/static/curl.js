// A request as a curl command for a POSIX shell.

/** One word for the shell, which expands nothing between single quotes. */
const quote = (text) => (/^[\w/:.=-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** `fields` has pairs of a name and a text or file. With `saves`, the reply goes to a file. */
export function curlLine({ method, url, fields, multipart, saves }) {
  const options = fields.map(([name, value]) => {
    // Unlike -d and -F, these two give no meaning to a text's @, <, & or semicolon.
    if (typeof value === "string") return `${multipart ? "--form-string" : "--data-urlencode"} ${quote(`${name}=${value}`)}`;
    return `-F ${quote(`${name}=@"${(value.name || "FILE").replace(/["\\]/g, "\\$&")}"`)}`;
  });
  const flags = [method === "get" && fields.length > 0 && "-G", saves && "-fOJ"].filter(Boolean);
  return ["curl", ...flags, quote(url), ...options].join(" ");
}
