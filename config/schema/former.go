package schema

import "ccdial/internal/jsonedit"

// These stand for the methods of [Newest], until their callers use the Catalogue of their Config.

var HookEvents = hookKeys(events)[0].Fields

func Root(scope Scope) *Field                        { return Newest().Root(scope) }
func At(path ...string) (Setting, bool)              { return Newest().At(path...) }
func Known(path ...string) Setting                   { return Newest().Known(path...) }
func Settings() []Setting                            { return Newest().Settings() }
func Everything() []Setting                          { return Newest().Everything() }
func Lookup(key string) (Setting, error)             { return Newest().Lookup(key) }
func Check(root *jsonedit.Value, scope Scope) Result { return Newest().Check(root, scope) }
func IsHookEvent(name string) bool                   { return Newest().Event(name).Known() }
func IsGuardEvent(name string) bool                  { return Newest().Event(name).Guard }
func TakesMatcher(name string) bool                  { return !Newest().Event(name).IgnoresMatcher }
func ModelID(model string) string                    { return Newest().ModelID(model) }
func HasEffort(model string) bool                    { return !Newest().Model(model).NoEffort }
