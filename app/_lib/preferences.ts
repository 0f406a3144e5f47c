type Area = 'localStorage' | 'sessionStorage';

/** Local storage for choices that can be done without: a browser that blocks it merely forgets them. */
export const preferences = {
  getItem(key: string, area: Area = 'localStorage'): string | null {
    try {
      return window[area].getItem(key);
    } catch {
      return null;
    }
  },
  setItem(key: string, value: string, area: Area = 'localStorage'): void {
    try {
      window[area].setItem(key, value);
    } catch {
      // The choice lasts until the page is closed.
    }
  },
};
