package api

func (a *api) reports() {}
