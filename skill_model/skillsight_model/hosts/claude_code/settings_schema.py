"""The values for which Claude Code rejects a whole settings file.

It passes over unknown keys, and over a bad value of any key that is not here.
"""

from skillsight_model.hosts.parsers.shapes import (
    FLAG,
    LIST,
    OBJECT,
    TEXT,
    TEXTS,
    Shape,
    either,
    list_of,
    one_of,
    with_keys,
)

_TEXT_KEYS = """
    $schema advisorModel agent apiKeyHelper attribution.commit attribution.pr autoMemoryDirectory
    awsAuthRefresh awsCredentialExport claudeMd gcpAuthRefresh language minimumVersion model
    modelOverrides.* otelHeadersHelper outputStyle plansDirectory pluginTrustMessage
    prUrlTemplate processWrapper remote.defaultEnvironmentId requiredMaximumVersion
    requiredMinimumVersion
"""
_FLAG_KEYS = """
    agentPushNotifEnabled allowAllClaudeAiMcps allowManagedHooksOnly allowManagedMcpServersOnly
    allowManagedPermissionRulesOnly alwaysThinkingEnabled attribution.sessionUrl
    autoCompactEnabled autoMemoryEnabled autoMode.classifyAllShell autoScrollEnabled
    awaySummaryEnabled axScreenReader channelsEnabled disableAgentView disableAllHooks
    disableArtifact disableBundledSkills disableClaudeAiConnectors disableCommandPluginSources
    disableRemoteControl disableSideloadFlags disableSkillShellExecution disableWorkflows
    emojiCompletionEnabled enableAllProjectMcpServers enableArtifact enableWorkflows
    enforceAvailableModels fastMode fastModePerSessionOptIn fileCheckpointingEnabled
    forceRemoteSettingsRefresh includeCoAuthoredBy includeGitInstructions
    inputNeededNotifEnabled isolatePeerMachines prefersReducedMotion promptSuggestionEnabled
    remoteControlAtStartup respectGitignore respondToBashCommands sandbox.allowAppleEvents
    sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed
    sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.enabled
    sandbox.failIfUnavailable showClearContextOnPlanAccept showThinkingSummaries showTurnDuration
    skipAutoPermissionPrompt skipDangerousModePermissionPrompt skipWebFetchPreflight
    skipWorkflowUsageWarning spinnerTipsEnabled switchModelsOnFlag syncClaudeAiSkills
    syntaxHighlightingDisabled terminalProgressBarEnabled terminalTitleFromRename
    useAutoModeDuringPlan verbose voiceEnabled wheelScrollAccelerationEnabled
    workflowKeywordTriggerEnabled wslInheritsWindowsSettings
"""
_OBJECT_KEYS = """
    autoMode enabledPlugins env modelOverrides permissions pluginConfigs sandbox
    sandbox.credentials sandbox.filesystem sandbox.ignoreViolations sandbox.network
    sandbox.ripgrep skillOverrides voice worktree
"""
_LIST_KEYS = """
    allowedChannelPlugins allowedHttpHookUrls availableModels blockedMarketplaces
    claudeMdExcludes companyAnnouncements disabledMcpjsonServers enabledMcpjsonServers
    httpHookAllowedEnvVars permissions.allow permissions.ask permissions.deny
    pluginSuggestionMarketplaces sandbox.excludedCommands sshConfigs strictKnownMarketplaces
    worktree.sparsePaths worktree.symlinkDirectories
"""
_NUMBERS = (int, float)
_COUNT = Shape(
    "a whole number above 0", lambda value: type(value) in _NUMBERS and value > 0 and not value % 1
)
_COMMAND = with_keys(type=one_of("command"), command=TEXT)
# A hook that could refuse a tool call is never skipped alone, as that would lift the guard.
_GUARDS = list_of(with_keys(hooks=LIST), "a list of objects that each have a list of `hooks`")

SHAPES = {
    **dict.fromkeys(_TEXT_KEYS.split(), TEXT),
    **dict.fromkeys(_FLAG_KEYS.split(), FLAG),
    **dict.fromkeys(_OBJECT_KEYS.split(), OBJECT),
    **dict.fromkeys(_LIST_KEYS.split(), LIST),
    "attribution": either(OBJECT, FLAG),
    "autoUpdatesChannel": one_of("latest", "stable", "rc"),
    "cleanupPeriodDays": _COUNT,
    "defaultShell": one_of("bash", "powershell"),
    "disableAutoMode": one_of("disable"),
    "disableDeepLinkRegistration": one_of("disable"),
    "enabledPlugins.*": either(FLAG, TEXTS),
    "fallbackModel": TEXTS,
    "feedbackSurveyRate": Shape(
        "a number from 0 to 1", lambda value: type(value) in _NUMBERS and 0 <= value <= 1
    ),
    "fileSuggestion": _COMMAND,
    "forceLoginOrgUUID": either(TEXT, TEXTS),
    "hooks.PermissionRequest": _GUARDS,
    "hooks.PreToolUse": _GUARDS,
    "parentSettingsBehavior": one_of("first-wins", "merge"),
    "permissions.additionalDirectories": TEXTS,
    "permissions.defaultMode": one_of(
        "acceptEdits", "auto", "bypassPermissions", "default", "dontAsk", "manual", "plan"
    ),
    "permissions.disableBypassPermissionsMode": one_of("disable"),
    "skillListingBudgetFraction": Shape(
        "a number above 0 and at most 1", lambda value: type(value) in _NUMBERS and 0 < value <= 1
    ),
    "skillListingMaxDescChars": _COUNT,
    "skillOverrides.*": one_of("on", "name-only", "user-invocable-only", "off"),
    "spinnerVerbs": with_keys(mode=one_of("append", "replace"), verbs=LIST),
    "statusLine": _COMMAND,
    "tui": one_of("default", "fullscreen"),
    "workflowSizeGuideline": one_of("unrestricted", "small", "medium", "large"),
    "worktree.baseRef": one_of("fresh", "head"),
}
