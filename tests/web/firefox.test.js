// The main tests again, in Firefox.

process.env.DPEND_BROWSER = "firefox";
await import("./requests.test.js");
