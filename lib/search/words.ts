/** Whether a text holds anything that search can look for. Punctuation and emoji are not indexed. */
export const isSearchable = (text: string) => /[\p{L}\p{N}]/u.test(text);
