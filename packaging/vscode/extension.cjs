// Starts `ilk lsp` for .ilk files, and for JSON, of which the server ignores what is no world's.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** @param {vscode.ExtensionContext} context */
exports.activate = async function (context) {
  const command = vscode.workspace.getConfiguration("ilk").get("program", "ilk");
  const documentSelector = [
    { language: "ilk", scheme: "file" },
    { language: "ilk", scheme: "untitled" },
    { language: "json", scheme: "file" },
    { language: "jsonc", scheme: "file" },
  ];
  const client = new LanguageClient("ilk", "ilk", { command, args: ["lsp"] }, { documentSelector });
  context.subscriptions.push(client);
  await client.start();
};
