// Starts `likelier lsp`, which does all the work.

const { commands, window, workspace } = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

const SCHEMES = ["file", "untitled", "vscode-notebook-cell", "vscode-scm"];

let client;
let restarting = Promise.resolve();

async function start(context, outputChannel) {
  const { path, severity, strict, identifiers } = workspace.getConfiguration("likelier");
  // Windows looks for a program in the working folder first, so that is never the project's.
  const server = { command: path, args: ["lsp"], options: { cwd: context.extensionPath } };
  client = new LanguageClient("likelier", "Likelier", server, {
    documentSelector: SCHEMES.map((scheme) => ({ scheme })),
    initializationOptions: { severity, strict, identifiers },
    outputChannel,
  });
  try {
    await client.start();
  } catch {
    const message = `Cannot start "${path}". Install Likelier, or give its path in the settings.`;
    window.showErrorMessage(message, "Open Settings").then((chosen) => {
      if (chosen) commands.executeCommand("workbench.action.openSettings", "likelier.path");
    });
  }
}

exports.activate = (context) => {
  const output = window.createOutputChannel("Likelier", { log: true });
  const restart = () => {
    restarting = restarting.then(exports.deactivate).then(() => start(context, output));
  };
  const fixAll = { kind: "source.fixAll.likelier", apply: "first" };
  context.subscriptions.push(
    output,
    commands.registerCommand("likelier.restart", restart),
    commands.registerCommand("likelier.fixAll", () =>
      commands.executeCommand("editor.action.sourceAction", fixAll),
    ),
    workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration("likelier")) restart();
    }),
  );
  restart();
};

// A client that never started refuses to stop.
exports.deactivate = () => client?.dispose().catch(() => {});
